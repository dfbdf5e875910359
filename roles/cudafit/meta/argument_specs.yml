---
argument_specs:
  main:
    short_description: Install and prove the driver, CUDA and cuDNN that fit a framework
    options:
      cudafit_frameworks:
        description: >-
          Requirements such as `tensorflow==2.16.1`, `torch` or `jax[cuda12]`, each given its own environment. A bare
          name or a range takes the newest release that fits the host, and stays there. `{python: PATH}` fits a stack
          to an environment that you already have. `{project: PATH}` is a [project](projects.md) on the controller,
          and `{cuda: "12.3", cudnn: "8"}` is CUDA alone. `{framework: REQUIREMENT}` and a project may have their own
          `name`, `python_version` and `packages`. `none` is [the driver alone](farm.md#the-driver-alone). Empty means
          the stacks that the host has, else `tensorflow==2.16.1`.
        type: raw
        default: []
      cudafit_packages:
        description: >-
          More packages for each environment, which also has pip.
        type: list
        elements: str
        default: []
      cudafit_prune:
        description: >-
          Remove the stacks that are not on the list, once the others are proven and nothing runs from them.
        type: bool
        default: false
      cudafit_uninstall_stacks:
        description: >-
          For `playbooks/uninstall.yml`: the names of the only stacks to remove. The driver and the other stacks stay.
        type: raw
        default: []
      cudafit_adopt:
        description: >-
          Let cudafit add its hook to an environment that it did not make, so that this finds its libraries
          in Jupyter, cron and batch jobs too.
        type: bool
        default: false
      cudafit_source:
        description: >-
          Where the toolkit and cuDNN come from. `auto` prefers `nvidia`, then `wheels`, then `conda`. What a source
          lacks comes from the next. PyTorch and JAX bring their own wheels.
        type: str
        choices: [auto, nvidia, distro, wheels, conda]
        default: auto
      cudafit_toolkit:
        description: >-
          `runtime` is the libraries, ptxas and libdevice alone. Wheels never have more, so with `full` the plan warns
          that nvcc is missing, and CUDA alone gets one from conda-forge.
        type: str
        choices: [full, runtime]
        default: full
      cudafit_compile:
        description: >-
          Give each stack [nvcc, a host compiler and the headers](compiling.md). `auto` does so where a requirement must
          be compiled. `true` and `false` may be written bare.
        type: raw
        default: auto
      cudafit_cudnn_local_repo:
        description: >-
          A cudnn-local-repo file to take cuDNN from. It is looked for on the controller, then on the host.
        type: str
        default: ""
      cudafit_driver:
        description: >-
          `auto`, `skip`, a branch such as `580`, or a version such as `"580.95.05"`.
          A container or a host without a GPU gets a driver only when one is named, and WSL never does.
        type: str
        default: auto
      cudafit_driver_source:
        description: >-
          Where the driver comes from. `auto` prefers `nvidia`, except where the distribution has modules that Secure
          Boot accepts, or `cudafit_source` is `distro`.
        type: str
        choices: [auto, nvidia, distro]
        default: auto
      cudafit_driver_module:
        description: >-
          The flavour of the kernel modules. `auto` keeps the one that is installed if the GPUs allow it, and else takes
          NVIDIA's default.
        type: str
        choices: [auto, open, proprietary]
        default: auto
      cudafit_reboot:
        description: >-
          May the run replace a loaded driver, and reboot the host? Neither happens while a job uses a GPU, or someone
          is logged in at the desktop.
        type: bool
        default: false
      cudafit_end_sessions:
        description: >-
          Let a change or removal of the driver, and its reboot, end someone's desktop session.
        type: bool
        default: false
      cudafit_require_gpu:
        description: >-
          Is a host without a GPU a failure?
        type: bool
        default: false
      cudafit_ignore_gpus:
        description: >-
          PCI addresses of GPUs that the plan need not serve, such as an old display card.
        type: list
        elements: str
        default: []
      cudafit_repo_url:
        description: >-
          NVIDIA's repositories or a mirror of them. A host stays with its mirror until another is named.
        type: str
        default: https://developer.download.nvidia.com/compute/cuda/repos
      cudafit_keyring_checksum:
        description: >-
          The SHA-256 of a mirror's own cuda-keyring package.
        type: str
        default: ""
      cudafit_keyring_fingerprint:
        description: >-
          The fingerprint of a mirror's own signing key. Its signed index must list cuda-keyring.
        type: str
        default: ""
      cudafit_index_url:
        description: >-
          The Python package index.
        type: str
        default: https://pypi.org/simple
      cudafit_conda_url:
        description: >-
          The conda-forge channel, for old CUDA libraries and for a Python that the host lacks.
        type: str
        default: https://conda.anaconda.org/conda-forge
      cudafit_torch_index_url:
        description: >-
          [PyTorch's own index](pytorch.md), or a mirror of it. Empty means `https://download.pytorch.org/whl`, for what
          PyPI cannot serve. Once it is set, a bare name or a range takes the newest release that fits from either.
        type: str
        default: ""
      cudafit_user:
        description: >-
          The account that runs the proof. Empty means whoever logged in, and for root, `nobody`.
        type: str
        default: ""
      cudafit_env_owner:
        description: >-
          Who owns new environments. With `user`, which the local inventory sets, `pip install` works for
          `cudafit_user`.
        type: str
        choices: [root, user]
        default: root
      cudafit_profile:
        description: >-
          Whose login shells get the first TensorFlow stack's CUDA_HOME, PATH and LD_LIBRARY_PATH.
        type: str
        choices: [system, user, none]
        default: system
      cudafit_memory_growth:
        description: >-
          Set TF_FORCE_GPU_ALLOW_GROWTH, and turn JAX's preallocation off, unless the user has chosen.
        type: bool
        default: true
      cudafit_verify:
        description: >-
          `auto` reuses a proof while nothing that it rests on has changed. `never` is for image builds.
        type: str
        choices: [auto, always, never]
        default: auto
      cudafit_probe_timeout:
        description: >-
          Seconds after which a probe counts as hung.
        type: int
        default: 600
      cudafit_lock_timeout:
        description: >-
          Seconds to wait for the package manager's lock, or for a step that has outlived a killed run.
        type: int
        default: 300
      cudafit_prefix:
        description: >-
          Where stacks live, which only root may be able to change. Environments are in `envs/<name>-<version>`. In the user scope, the default is
          `~/.local/share/cudafit`.
        type: str
        default: /opt/cudafit
      cudafit_matrix:
        description: >-
          Your own copy of the version matrix, on the controller.
        type: str
        default: ""
      cudafit_report_dir:
        description: >-
          Where report.json goes, on the controller.
        type: str
        default: reports
      cudafit_scope:
        description: >-
          With `user`, nothing needs root: all goes under your home or `cudafit_prefix`, and fits the driver that is
          there.
        type: str
        choices: [system, user]
        default: system
      cudafit_jupyter:
        description: >-
          Give each environment ipykernel and a Jupyter kernel.
        type: bool
        default: true
      cudafit_containers:
        description: >-
          Install NVIDIA's container toolkit, add its runtime to Docker's settings, and keep a CDI file for containerd
          and Podman.
        type: bool
        default: false
      cudafit_dcgm:
        description: >-
          Install and start NVIDIA's DCGM, and its exporter for Prometheus on port 9400.
        type: bool
        default: false
      cudafit_proxy:
        description: >-
          The proxy for every download, such as `http://user:password@proxy:3128`.
        type: str
        default: ""
      cudafit_no_proxy:
        description: >-
          Hosts that are reached without the proxy, as a list or with commas.
        type: raw
        default: ""
      cudafit_ca_file:
        description: >-
          A private certificate authority in PEM form, trusted beside the system's. It is looked for on the
          controller, then on the host.
        type: str
        default: ""
      cudafit_mirror_url:
        description: >-
          Where the hosts find the mirror that `playbooks/mirror.yml` fills. They then download from nowhere else.
        type: str
        default: ""
      cudafit_mirror_dir:
        description: >-
          The directory of that mirror, on the controller.
        type: str
        default: mirror
      cudafit_gpu_count:
        description: >-
          How many NVIDIA GPUs the host must have. 0 means any number.
        type: int
        default: 0
      cudafit_health:
        description: >-
          Install the health check, with a timer that writes its metrics.
        type: bool
        default: false
      cudafit_metrics_dir:
        description: >-
          The directory of node_exporter's textfile collector.
        type: str
        default: /var/lib/prometheus/node-exporter
      cudafit_batch_size:
        description: >-
          How many nodes `upgrade.yml` changes at once after the canary, as a number or a share.
        type: raw
        default: 10%
      cudafit_failure_budget:
        description: >-
          How many nodes may fail before `upgrade.yml` stops, as a number or a share.
        type: raw
        default: "0"
      cudafit_scheduler:
        description: >-
          What drains a node for `upgrade.yml`. `auto` takes Slurm on a Slurm node.
        type: str
        choices: [auto, slurm, none]
        default: auto
      cudafit_drain_timeout:
        description: >-
          Seconds to wait for a drained node's jobs. It is then resumed unchanged.
        type: int
        default: 14400
      cudafit_drain_command:
        description: >-
          For another scheduler: a shell command that drains the node, run there as root.
        type: str
        default: ""
      cudafit_resume_command:
        description: >-
          The command that resumes it.
        type: str
        default: ""
      cudafit_idle_command:
        description: >-
          A command that exits with 0 once the node has no job, and else with 1.
        type: str
        default: ""
      cudafit_drained_command:
        description: >-
          A command that exits with 0 if the node is drained, and else with 1.
        type: str
        default: ""
      cudafit_network_timeout:
        description: >-
          Seconds of silence after which a download is tried again. uv waits three times as long, and the host's own
          apt or dnf as it is set to.
        type: int
        default: 60
      cudafit_module_parameters:
        description: >-
          Parameters of the `nvidia` kernel module, such as `NVreg_RestrictProfilingToAdminUsers=0`. A driver that is
          loaded takes them at the next boot.
        type: raw
        default: []
      cudafit_persistence:
        description: >-
          The GPUs' persistence mode. With `auto` it is what the driver's packages choose.
        type: str
        choices: [auto, "on", "off"]
        default: auto
      cudafit_parts:
        description: >-
          What a run does, of `driver` (with its settings, containers, DCGM and the health check), `stacks` (with the
          profile) and `verify`. `--tags` and `--skip-tags` take the same names.
        type: list
        elements: str
        default: [driver, stacks, verify]
