fluvia_add_folders()
