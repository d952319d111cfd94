# The cases of the bundle's `check`, which reads this file. Each function prints a case, or writes its files
# into the working folder. `sized N` is N, or a few cells under --small. Only bash and awk are needed.

sized() { if ((small)); then echo $(($1 < 24 ? 4 : 12)); else echo "$1"; fi; }

# The size, the fluids, the wells and the schedule of SPE10's model 2 (Christie and Blunt 2001), in rock of our
# own whose permeability spans seven decades too.
spe10_deck() {
  local nx ny nz
  nx=$(sized 60) ny=$(sized 220) nz=$(sized 85)
  printf '%s\n' RUNSPEC DIMENS "$nx $ny $nz /" FIELD OIL WATER GRID DXV "$nx*20 /" DYV "$ny*10 /" DZV "$nz*2 /" \
    TOPS "$((nx * ny))*12000 /"
  awk -v nx="$nx" -v ny="$ny" -v nz="$nz" '
    function quality(i, j, k) { return 2.5 * sin(i / 4 + k * k) * sin(j / 9 + 2 * k) + sin(i * j + k) }
    BEGIN {
      for (pass = 0; pass < 2; pass++) {
        print pass ? "PORO" : "PERMX"
        for (k = 0; k < nz; k++) for (j = 0; j < ny; j++) for (i = 0; i < nx; i++)
          printf "%.3g\n", pass ? 0.17 + 0.04 * quality(i, j, k) : 6 * 10 ^ quality(i, j, k)
        print "/"
      }
      print "COPY\nPERMX PERMY /\nPERMX PERMZ /\n/\nMULTIPLY\nPERMZ 0.1 /\n/\nPROPS\nSWOF"
      for (s = 0; s <= 12; s++) print 0.2 + 0.05 * s, (s / 12) ^ 2, (1 - s / 12) ^ 2, 0
    }'
  printf '%s\n' / DENSITY '53 64 0.06 /' PVDO '300 1.05 2.85' '800 1.02 2.99' '8000 1.01 3 /' \
    PVTW '6000 1.01 3e-6 0.3 0 /' ROCK '6000 1e-6 /' SOLUTION EQUIL '12000 6000 13000 /' SCHEDULE WELSPECS \
    "I G $((nx / 2)) $((ny / 2)) 1* WATER /" 'P1 G 1 1 1* OIL /' "P2 G $nx 1 1* OIL /" "P3 G 1 $ny 1* OIL /" \
    "P4 G $nx $ny 1* OIL /" / COMPDAT "'*' 2* 1 $nz OPEN 2* 0.8 /" / \
    WCONINJE "I WATER OPEN RATE $((5000 * nx * ny * nz / 1122000)) 1* 10000 /" / \
    WCONPROD "'P*' OPEN BHP 5* 4000 /" / TSTEP '1 2 3 4 2*5 2*10 2*20 4*30 2*50 17*100 /' END
}

# The section, the physics and the rate of SPE11b on 2 million cells, with uniform rock under a tighter top.
spe11b_deck() {
  local nx nz
  nx=$(sized 3750) nz=$(sized 536)
  printf '%s\n' RUNSPEC DIMENS "$nx 1 $nz /" METRIC WATER GAS CO2STORE DISGASW VAPWAT DIFFUSE THERMAL GRID EQUALS \
    "DX $(awk "BEGIN { print 8400 / $nx }") /" 'DY 1 /' "DZ $(awk "BEGIN { print 1200 / $nz }") /" 'PORO 0.2 /' \
    'PERMX 500 /' 'PERMY 500 /' 'PERMZ 50 /' 'THCONR 108 /' 'HEATCR 2125 /' 'DISPERC 10 /' 'TOPS 0 4* 1 1 /' \
    "PERMZ 0.01 4* 1 $((nz / 4)) /" "MULTPV 5e4 1 1 1 1 1 $nz /" / \
    PROPS SGWFN '0 0 1 0.04' '0.1 0 0.83 0.044' '0.5 0.3 0.27 0.07' '0.88 0.8 0 5' '1 1 0 100 /' \
    DIFFAWAT '8.64e-5 /' DIFFAGAS '1.728e-3 /' SOLUTION EQUIL '900 300 0 0 4* 0 /' RTEMPVD '0 40' '1200 70 /' \
    SCHEDULE SOURCE "$((nx / 3)) 1 $((3 * nz / 4)) GAS 3024 1* 10 /" / TSTEP '1825 /' END
}

# The example's eight components, on a grid of the size of the hydrogen benchmark of Hogeweg et al. (2022).
hydrogen_deck() {
  local side
  side=$(sized 61)
  sed "s|^21 21 5 /|$side $side $(sized 12) /|; s|SITE 11 11|SITE $((side / 2 + 1)) $((side / 2 + 1))|" \
    "$bundle/examples/reservoir/HYDROGEN.DATA"
}

# raster NAME SIDE FORMULA: the formula is awk's, of x and y.
raster() {
  awk -v n="$2" 'BEGIN {
    printf "ncols %d\nnrows %d\nxllcorner 0\nyllcorner 0\ncellsize 1\n", n, n
    for (y = 0; y < n; y++) for (x = 0; x < n; x++) printf "%.2f%s", '"$3"', x + 1 < n ? " " : "\n" }' >"$1"
}

# raster_flood SIDE: a round dam break over an uneven bed.
raster_flood() {
  raster dem.asc "$1" '0.2 * sin(x / 20) * cos(y / 30)'
  raster level.asc "$1" '(x - n / 2) ^ 2 + (y - n / 2) ^ 2 < n * n / 25 ? 4 : 2'
  printf '%s\n' 'terrain = { dem = "dem.asc", manning = 0.03 }' 'initial.level = "level.asc"' 'time.end = 1000' \
    'output.formats = []'
}

# triangle_flood SIDE: a dam break in twice that many squared.
triangle_flood() {
  awk -v n="$1" 'BEGIN {
    printf "%d 2 0 0\n", (n + 1) ^ 2 > "dam.node"
    for (k = 0; k < (n + 1) ^ 2; k++) print k, k % (n + 1), int(k / (n + 1)) > "dam.node"
    printf "%d 3 0\n", 2 * n * n > "dam.ele"
    print "cell,depth" > "dam.csv"
    for (k = 0; k < 2 * n * n; k++) {
      a = int(k / 2) + int(k / 2 / n)
      print k, a, a + (k % 2 ? n + 2 : 1), a + n + 2 - k % 2 > "dam.ele"
      print k + 1 "," (k < n * n ? 4 : 2) > "dam.csv"
    } }'
  printf '%s\n' 'terrain = { mesh = "dam.node", manning = 0.03 }' 'initial.depth = "dam.csv"' 'time.end = 1000' \
    'output.formats = []'
}

lorenz_batch() {
  printf '%s\n' 'dx = 10*(y - x)' 'dy = x*(rho - z) - y' 'dz = x*y - 8/3*z' >lorenz.txt
  printf '%s\n' 'model.equations = "lorenz.txt"' 'initial = { x = 1, y = 0, z = 0 }' 'time.end = 1' \
    "sweep.rho = { from = 0, to = 21, count = $(sized 8388608) }" 'output.format = "hdf5"'
}

# The Taylor-Green vortex on hexahedra of order 3, between slip walls, which are its planes of symmetry.
vortex_flow() {
  awk -v n="$(sized 48)" '
    function node(i, j, k) { return 1 + i + (n + 1) * (j + (n + 1) * k) }
    function turned(axis, a, b, c) { return axis == 0 ? node(a, b, c) : axis == 1 ? node(c, a, b) : node(b, c, a) }
    function quad(axis, a, b, c) {
      return turned(axis, a, b, c) " " turned(axis, a, b + 1, c) " " turned(axis, a, b + 1, c + 1) " " turned(axis, a, b, c + 1)
    }
    BEGIN {
      print "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n2 1 \"wall\"\n3 2 \"fluid\"\n$EndPhysicalNames"
      print "$Nodes\n" (n + 1) ^ 3
      h = 6.283185307179586 / n
      for (k = 0; k <= n; k++) for (j = 0; j <= n; j++) for (i = 0; i <= n; i++)
        printf "%d %.15g %.15g %.15g\n", node(i, j, k), i * h, j * h, k * h
      print "$EndNodes\n$Elements\n" n ^ 3 + 6 * n * n
      for (axis = 0; axis < 3; axis++) for (a = 0; a <= n; a += n) for (b = 0; b < n; b++) for (c = 0; c < n; c++)
        print ++count, 3, 2, 1, 1, quad(axis, a, b, c)
      for (k = 0; k < n; k++) for (j = 0; j < n; j++) for (i = 0; i < n; i++)
        print ++count, 5, 2, 2, 2, quad(2, k, i, j), quad(2, k + 1, i, j)
      print "$EndElements"
    }' >box.msh
  printf '%s\n' '[constants]' 'gamma = 1.4' 'mu = 6.25e-4' 'Pr = 0.71' 'P = 111.607' '[solver]' \
    'system = navier-stokes' 'order = 3' '[solver-interfaces]' 'riemann-solver = rusanov' 'ldg-beta = 0.5' \
    'ldg-tau = 0.1' '[solver-interfaces-quad]' 'flux-pts = gauss-legendre' '[solver-elements-hex]' \
    'soln-pts = gauss-legendre' '[solver-time-integrator]' 'scheme = rk4' 'controller = none' 'dt = 2e-4' \
    'tend = 1' '[soln-bcs-wall]' 'type = slp-adia-wall' '[soln-ics]' \
    'p = (P + (cos(2*x) + cos(2*y))*(cos(2*z) + 2)/16)' 'rho = %(p)s/P' 'u = sin(x)*cos(y)*cos(z)' \
    'v = -cos(x)*sin(y)*cos(z)' 'w = 0'
}

alfven_wave() {
  echo "problem Alfven"
  for axis in x y z; do printf '%s\n' "M$axis $(sized 192)" "H$axis 4"; done
  printf '%s\n' 'nStep 1000' 'tOut 1'
}
