#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/deck/read_grid.hpp"

namespace fluvia::reservoir {

/// The deck's name of each `Control`.
inline const std::vector<std::string> control_names{"WRAT", "ORAT", "GRAT", "LRAT",
                                                    "RESV", "BHP",  "THP",  "GRUP"};

double unit_of(const units::System& unit, Control control);

/// A connection with what later keywords need to know of it.
struct Perforation : Connection {
  int cartesian_index = 0;
  double distance = 0;  ///< Along a multisegment well.
  bool has_segment = false;
};

struct SegmentDraft : Segment {
  int branch = 1;
  double distance = 0;  ///< From the well's zero point to the segment's node.
};

enum class ConnectionOrder { track, depth, input };

/// A well as keywords change it. `Well::connections` and `Well::segments` are filled as a period ends.
struct WellDraft : Well {
  std::array<int, 2> head{};
  std::optional<double> given_depth;
  std::vector<Perforation> perforations;  ///< In the order of input.
  std::vector<SegmentDraft> segment_drafts;
  ConnectionOrder order = ConnectionOrder::track;
  Phase preferred_phase = oil;
  bool has_control = false;
  /// The record of WELSPECS, if it wants reservoir volumes at the conditions of a region and not the field's.
  const Record* voidage_region = nullptr;
  std::optional<double> pending_multiplier;  ///< WPIMULT for the whole well: the last in a period holds.
  const Record* last_change = nullptr;       ///< Null if the period has not changed it.

  void set_status(WellStatus value) {
    status = value;
    ++status_revision;
  }
};

/// The state of the SCHEDULE section at the keyword being read.
class ScheduleDraft {
 public:
  ScheduleDraft(Source& deck, const GridCells& grid_cells, Case& result);

  Source& source;
  const GridCells& cells;
  Case& model;
  const units::System& unit;
  Period period;  ///< Its wells and groups are those of the last period.
  std::map<std::string, std::vector<int>> well_lists;
  std::map<std::string, std::vector<double>> streams;  ///< WELLSTRE.
  std::vector<Curve> index_tables;                     ///< PIMULTAB.
  std::optional<Control> history_control;              ///< WHISTCTL.

  /// The well that item 1 names, new if need be.
  WellDraft& define_well(const Record& record);
  /// The wells that a name, a pattern or a list selects.
  std::vector<int> select_wells(const Record& record, int item);
  /// The wells that item 1 selects, to be changed.
  std::vector<WellDraft*> wells(const Record& record);

  /// The group that an item names, new below FIELD if need be.
  int define_group(const Record& record, int item);
  int find_group(const Record& record, int item) const;
  Group& group(int index);
  /// The groups that item 1 selects, to be changed.
  std::vector<Group*> groups(const Record& record);

  /// The size in SI of the deck's unit for a control.
  double unit_of(Control control) const { return reservoir::unit_of(unit, control); }
  /// A limit that cannot be negative, in SI; empty if the item is defaulted.
  std::optional<double> limit(const Record& record, int item, Control control) const;

  void end_period(double time, const Location& where);

 private:
  std::shared_ptr<const Well> finish(WellDraft& draft, const std::string& name);

  std::vector<WellDraft> wells_;
  std::map<std::string, int> well_index_;
  std::vector<Group> groups_;
  std::vector<bool> group_changed_;
};

using RecordReader = void (*)(ScheduleDraft&, const Record&);
using KeywordReader = void (*)(ScheduleDraft&, const Keyword&);
using RecordReaders = std::map<std::string, RecordReader>;

RecordReaders connection_readers();
RecordReaders well_control_readers();
RecordReaders group_readers();
RecordReaders stream_readers();
void read_segments(ScheduleDraft& draft, const Keyword& keyword);
void read_segment_connections(ScheduleDraft& draft, const Keyword& keyword);
void read_vfp_table(ScheduleDraft& draft, const Keyword& keyword);

/// From the heel to the toe.
std::vector<Connection> ordered_connections(const WellDraft& well, const Lattice& lattice);
/// An item that is NONE, CON, +CON or WELL.
Workover read_workover(const Record& record, int item);
double read_efficiency(const Record& record);

}  // namespace fluvia::reservoir
