"""The compiled loops behind blocks. Importing one loads numba, so the codes import them late."""
