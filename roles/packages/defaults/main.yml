---
packages_replace: false
