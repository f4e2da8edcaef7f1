# A Dask cluster: the scheduler at `address`, or a new one on this machine.
name: dask
address: null
