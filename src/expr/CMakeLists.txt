fluvia_layer(PUBLIC fluvia_base)
