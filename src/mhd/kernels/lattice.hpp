#pragma once

#include "kernel/lane.hpp"
#include "kernel/launch.hpp"
#include "mhd/physics/fan.hpp"
#include "mhd/physics/stencils.hpp"

// A `Spec` gives:
// - `Scalar`, `relativistic`, `curved`, `taub`, `resistive` and the count of `scalars`;
// - `reconstruction`, `riemann` and the `order` of derivatives;
// - `valved` if a side may be a valve;
// - `active(axis)` for the axes of several cells, and `stretched(axis)`;
// - `varies(axis)` for the active axes along which the metric does;
// - `centred` if x starts at the centre of a sphere and y is its polar angle;
// - `azimuth(axis)` for an axis that ends on a pole, or else -1, and `crosses(axis)` if flow can cross it;
// - `mapping`, from even coordinates to the position and its slopes;
// - as functions of position, `metric`, `metric_slopes`, `floor_shapes` and the case's other formulas.

namespace fluvia::mhd {

inline constexpr int ghost_layers = 3;
/// No pack is wider, and every array has this much room after its last cell.
inline constexpr int widest_pack = 16;

/// The planes of the primitive variables.
enum PrimitivePlane { density_plane, pressure_plane, motion_plane, field_plane = 5, primitive_planes = 8 };

/// Under a metric, the plane after the fluxes holds the faces' lapse times volume element.
inline constexpr int area_plane = fluid_laws;

/// The planes that the faces across each axis hand to the edges. Drifts are along the next two axes.
enum FacePlane { normal_field_plane, drift_plane, forward_plane = 3, backward_plane, face_planes };

/// A cell's troubles: for how many more steps it stays at first order, and its repairs in the step under way.
enum TroublePlane { wary_plane, repaired_plane, trouble_planes };

/// What a step adds up on the device.
enum Tally {
  floor_tally,
  ceiling_tally,
  failure_tally,
  new_failure_tally,  ///< Failures that call for another attempt at the step.
  mass_added_tally,
  energy_added_tally,
  mass_lost_tally,
  energy_lost_tally,
  inflow_tally,         ///< The mass that enters through outflow sides.
  mass_supplied_tally,  ///< By sources.
  energy_supplied_tally,
  rough_tally,
  rate_tally,  ///< The only maximum.
  tallies
};

/// The bit that stands for the lower (0) or upper (1) end of an axis, in a set of the grid's sides.
FLUVIA_FN constexpr unsigned side_bit(int axis, int end) { return 1U << (2 * axis + end); }

/// How an array lies in memory: a series of planes, one for each quantity, that hold the cells with their
/// ghosts. A face or an edge has the index of the cell above it.
struct Lattice {
  Array<int, 3> cells;
  Array<int, 3> first;   ///< The grid's index of cell 0. Positions are the same bits in any block.
  Array<int, 3> stride;  ///< 0 along an axis of one cell.
  int origin;
  int plane;
  Array<Number, 3> low;
  Array<Number, 3> width;
  Array<Number, 3> inverse_width;
  Array<int, 3> grid_cells;
  unsigned closed;  ///< The sides that are not periodic.
  unsigned poles;   ///< The sides that have no area: a polar axis, or r = 0.
  unsigned valves;  ///< The sides that let gas out but not in.
};

/// A block of cells, faces or edges from the origin on. Its rows are padded to whole packs.
struct Box {
  Array<int, 3> extent;

  FLUVIA_FN int pitch() const { return (extent[0] + widest_pack - 1) / widest_pack * widest_pack; }
  FLUVIA_FN int items() const { return pitch() * extent[1] * extent[2]; }
};

/// The lanes of a launch over a box, at their place in the lattice. Lanes past the end of a row read what
/// lies there and write nothing.
template <class Spec, class Lane>
class Site {
 public:
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;

  FLUVIA_FN Site(const Lane& item, const Lattice& lattice, const Box& box) : lattice_(lattice), lane_(0) {
    const unsigned row = unsigned(item.first()) / unsigned(box.pitch());
    index_[0] = item.first() - int(row) * box.pitch();
    index_[1] = int(row);
    index_[2] = 0;
    if constexpr (Spec::active(2)) {
      // A band of rows goes through all of z before the next, so that a stencil's layers stay in the cache.
      constexpr int band = 16;
      const int bottom = int(row / unsigned(band * box.extent[2])) * band;
      const unsigned within = row - bottom * box.extent[2];
      const int height = box.extent[1] - bottom;
      index_[2] = int(height >= band ? within / band : within / unsigned(height));
      index_[1] = bottom + int(within) - index_[2] * min(height, band);
    }
    empty_ = index_[0] >= box.extent[0];
    inside_ = Lane(index_[0]).index() < box.extent[0];
    lane_ = Lane(lattice.origin + index_[0] + index_[1] * lattice.stride[1] + index_[2] * lattice.stride[2]);
  }

  FLUVIA_FN bool empty() const { return empty_; }
  FLUVIA_FN auto inside() const { return inside_; }
  FLUVIA_FN auto column() const { return Lane(index_[0]).index(); }
  FLUVIA_FN int index(int axis) const { return index_[axis]; }

  /// Whether the lower face across `axis` lies at that end of the grid, and that end is one of `sides`.
  FLUVIA_FN auto on_side(unsigned sides, int axis, int end) const {
    using Int = typename Lane::Int;
    const int face = (sides & side_bit(axis, end)) != 0 ? end * lattice_.grid_cells[axis] : -1;
    return (axis == 0 ? column() : Int(index_[axis])) == face - lattice_.first[axis];
  }

  /// `value`, or 0 where the lower face across `axis` lies on a pole. The metric is singular there.
  FLUVIA_FN Real off_pole(int axis, const Real& value) const {
    if constexpr (Spec::curved) {
      return select(on_side(lattice_.poles, axis, 0) || on_side(lattice_.poles, axis, 1), 0, value);
    } else {
      return value;
    }
  }

  /// Whether a `flow` along `axis` would enter through a valve at the lower face.
  FLUVIA_FN auto enters_valve(int axis, const Real& flow) const {
    return (on_side(lattice_.valves, axis, 0) && flow > 0) || (on_side(lattice_.valves, axis, 1) && flow < 0);
  }

  FLUVIA_FN Real get(const RealView& array, int plane = 0, int offset = 0) const {
    return lane_.load(array.as<const Scalar>(), plane * lattice_.plane + offset);
  }

  /// Asks for what `get` will read some packs later. A kernel walks more planes than a CPU follows by itself.
  FLUVIA_FN void expect(const RealView& array, int plane, int offset = 0) const {
    lane_.prefetch(array.as<const Scalar>(), plane * lattice_.plane + offset + 256 / int(sizeof(Scalar)));
  }

  FLUVIA_FN void put(const RealView& array, int plane, const Real& value) const {
    expect(array, plane);
    lane_.store_if(inside_, array.as<Scalar>(), value, plane * lattice_.plane);
  }

  FLUVIA_FN void put_beside(const RealView& array, int plane, int offset, const Real& value) const {
    lane_.store_if(inside_, array.as<Scalar>(), value, plane * lattice_.plane + offset);
  }

  /// Like `put`, but only for what lies on a cell's own lower face across `axis`. A box of all faces also has
  /// places in the ghosts along the other axes.
  FLUVIA_FN void put_on_face(const RealView& array, int plane, int axis, const Real& value) const {
    for (int other = 1; other < 3; ++other) {
      if (other != axis && index_[other] >= lattice_.cells[other]) return;
    }
    expect(array, plane);
    const auto wanted = axis == 0 ? inside_ : column() < lattice_.cells[0];
    lane_.store_if(wanted, array.as<Scalar>(), value, plane * lattice_.plane);
  }

  /// A function from a number of steps along `axis` to the value there.
  FLUVIA_FN auto line(const RealView& array, int plane, int axis, int offset = 0) const {
    const int stride = axis == 0 ? 1 : lattice_.stride[axis];
    return [this, array, plane, stride, offset](int steps) {
      return get(array, plane, offset + steps * stride);
    };
  }

  /// The highest mark of the cells from `first` to `last` steps along `axis`.
  FLUVIA_FN Real highest(const RealView& marks, int axis, int first, int last, int offset = 0) const {
    const auto mark = line(marks, 0, axis, offset);
    Real most = mark(first);
    for (int steps = first + 1; steps <= last; ++steps) most = max(most, mark(steps));
    return most;
  }

  FLUVIA_FN Vector<Real> grid_index() const {
    return {{convert<Scalar>(column() + lattice_.first[0]), Real(Scalar(index_[1] + lattice_.first[1])),
             Real(Scalar(index_[2] + lattice_.first[2]))}};
  }

  /// A point, in cells from the cell's centre along each axis.
  using Offset = Vector<Scalar>;

  /// The point `cells` along `axis` from `offset`. An axis of -1 is none.
  FLUVIA_FN static Offset moved(int axis, Scalar cells, Offset offset = {}) {
    FLUVIA_UNROLL
    for (int k = 0; k < 3; ++k) offset[k] += k == axis ? cells : 0;
    return offset;
  }

  FLUVIA_FN Vector<Real> position_at(const Offset& offset) const {
    if constexpr (is_stretched) {
      return Spec::mapping(even_position(offset))[0];
    } else {
      return even_position(offset);
    }
  }

  /// The cell's centre, or that of its lower face across `face_axis`.
  FLUVIA_FN Vector<Real> position(int face_axis = -1) const { return position_at(moved(face_axis, -0.5)); }

  /// 1 over the width of a cell there.
  FLUVIA_FN auto per_width(int axis, const Offset& offset = {}) const {
    const Scalar even = lattice_.inverse_width[axis].template as<Scalar>();
    if constexpr (is_stretched) {
      const Vector<Real> slopes = Spec::mapping(even_position(offset))[1];
      return even / (axis == 0 ? slopes[0] : axis == 1 ? slopes[1] : slopes[2]);
    } else {
      return even;
    }
  }

  /// `value` times the cell's size, or its faces' across `face_axis`, over that on an even grid.
  FLUVIA_FN Real weighted(Real value, int face_axis = -1) const {
    if constexpr (is_stretched) {
      const Vector<Real> slopes = Spec::mapping(even_position({}))[1];
      FLUVIA_UNROLL
      for (int axis = 0; axis < 3; ++axis) value *= axis == face_axis ? Real(1) : slopes[axis];
    }
    return value;
  }

  FLUVIA_FN auto metric_at(const Offset& offset) const {
    if constexpr (Spec::curved) {
      return CurvedMetric<Real>(Spec::metric(position_at(offset)));
    } else {
      return FlatMetric<Real>{};
    }
  }

  FLUVIA_FN auto metric(int face_axis = -1) const { return metric_at(moved(face_axis, -0.5)); }

  /// At the centre of the cell `steps` along `axis`.
  FLUVIA_FN auto metric_beside(int axis, int steps) const { return metric_at(moved(axis, Scalar(steps))); }

  FLUVIA_FN Primitive<Real> primitive(const RealView& primitives, int offset = 0) const {
    Primitive<Real> state{
        get(primitives, density_plane, offset), get(primitives, pressure_plane, offset), {}, {}};
    for (int i = 0; i < 3; ++i) {
      state.motion[i] = get(primitives, motion_plane + i, offset);
      state.field[i] = get(primitives, field_plane + i, offset);
    }
    return state;
  }

 private:
  static constexpr bool is_stretched = Spec::stretched(0) || Spec::stretched(1) || Spec::stretched(2);

  FLUVIA_FN Vector<Real> even_position(const Offset& offset) const {
    Vector<Real> x = grid_index();
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      x[axis] = lattice_.low[axis].template as<Scalar>() +
                (x[axis] + (offset[axis] + Scalar(0.5))) * lattice_.width[axis].template as<Scalar>();
    }
    return x;
  }

  const Lattice& lattice_;
  Lane lane_;
  Array<int, 3> index_;
  typename Lane::Mask inside_;
  bool empty_;
};

struct GasNumbers {
  Number gamma;
  Number heat;

  template <class Spec>
  FLUVIA_FN auto of() const {
    using Scalar = typename Spec::Scalar;
    if constexpr (Spec::taub) {
      return TaubGas<Scalar>{};
    } else {
      return Gas<Scalar>{gamma.as<Scalar>(), heat.as<Scalar>()};
    }
  }
};

template <class Spec, class Real, class Metric>
FLUVIA_FN auto plasma_of(const Primitive<Real>& state, const Metric& metric, const GasNumbers& gas) {
  return Plasma<Spec::relativistic, Real, Metric>(state, metric, gas.of<Spec>());
}

/// Signals' crossings of a cell in unit time: of all axes together, and at least twice those of any one.
template <class Spec, class Place, class Matter>
FLUVIA_FN auto crossing_rate(const Place& site, const Matter& plasma, const Number& time) {
  typename Place::Real sum = 0;
  typename Place::Real most = 0;
  FLUVIA_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (!Spec::active(axis)) continue;
    const auto speeds = plasma.signals(axis);
    auto rate = max(speeds.forward, -speeds.backward) * site.per_width(axis);
    if constexpr (Spec::resistive) {
      rate += 2 * Spec::resistivity(site.position(), time.as<typename Spec::Scalar>())[0] *
              plasma.metric.inverse(axis, axis) * square(site.per_width(axis));
    }
    sum += rate;
    most = max(most, rate);
  }
  return max(2 * most, sum);
}

/// A Runge-Kutta stage in the form of Shu and Osher: `to = from + share (start - from) + step rate`.
struct Blend {
  RealView start;
  RealView from;
  RealView to;
  Number share;
  Number step;

  template <class Place, class Real>
  FLUVIA_FN void advance(const Place& site, int plane, const Real& rate) const {
    using Scalar = ScalarOf<Real>;
    site.expect(from, plane);
    Real value = site.get(from, plane);
    if (share.as<Scalar>() != 0) value += share.as<Scalar>() * (site.get(start, plane) - value);
    site.put(to, plane, value + step.as<Scalar>() * rate);
  }
};

/// The value at a face, corrected for differencing where `mark` allows.
template <class Spec, class Values, class Real>
FLUVIA_FN Real corrected(const Values& value, const Real& mark) {
  if constexpr (Spec::order == 2) {
    return value(0);
  } else {
    return value(0) + allowed(derivative_correction<Spec::order, typename Spec::Scalar>(value), mark);
  }
}

}  // namespace fluvia::mhd
