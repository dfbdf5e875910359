"""Running a framework's convolution as the user, and keeping that proof."""
