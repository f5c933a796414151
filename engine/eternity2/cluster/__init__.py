"""The job server, its pullers, and the Dask runner. Needs the extra `cluster`."""
