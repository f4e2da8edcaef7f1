# Worker processes on this machine.
name: local
