---
# What all scenarios share. Each one's molecule.yml describes its host and its request.
# The paths below start at a scenario's folder, such as molecule/wsl: the shared files are those in molecule/shared.
prerun: false
driver:
  name: default
  options:
    managed: false
provisioner:
  name: ansible
  env:
    ANSIBLE_CONFIG: ${MOLECULE_PROJECT_DIRECTORY}/ansible.cfg
  playbooks:
    create: ../shared/create.yml
    destroy: ../shared/destroy.yml
    converge: ../../site.yml
    side_effect: ../../playbooks/uninstall.yml
verifier:
  name: testinfra
  options:
    v: true
    show-capture: stdout
scenario:
  test_sequence:
    - destroy
    - create
    - verify ../shared/fresh
    - converge
    - idempotence
    - verify ../shared/installed
    - verify
    - side_effect
    - verify ../shared/uninstalled
    - destroy
