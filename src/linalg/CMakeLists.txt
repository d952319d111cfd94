fluvia_layer(PUBLIC fluvia_comm)
