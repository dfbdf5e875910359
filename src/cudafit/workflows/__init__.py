"""What each Ansible module calls: survey the host, then plan or act."""
