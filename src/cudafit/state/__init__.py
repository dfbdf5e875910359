"""What cudafit keeps on a host between runs: the ledger, the lease, backups and the kept plan."""
