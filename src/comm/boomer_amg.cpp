#include "comm/boomer_amg.hpp"

#include "fluvia/error.hpp"

#ifdef FLUVIA_MPI
#include <HYPRE.h>
#include <HYPRE_IJ_mv.h>
#include <HYPRE_parcsr_ls.h>

#include <numeric>

#include "device/shared_library.hpp"

namespace fluvia::comm {
namespace {

static_assert(sizeof(HYPRE_BigInt) == sizeof(int), "Fluvia needs a hypre with 32-bit indices");

const device::SharedLibrary& library() {
  static const device::SharedLibrary opened = [] {
    device::SharedLibrary hypre(FLUVIA_HYPRE, RTLD_NODELETE);
    hypre.symbol<HYPRE_Int()>(HYPRE_RELEASE_NUMBER >= 22900 ? "HYPRE_Initialize" : "HYPRE_Init")();
    return hypre;
  }();
  return opened;
}

#define FLUVIA_HYPRE_CALL(name) library().symbol<decltype(HYPRE_##name)>("HYPRE_" #name)

}  // namespace

struct BoomerAmg::Objects {
  std::vector<int> numbers;
  HYPRE_IJMatrix matrix = nullptr;
  HYPRE_IJVector right_side = nullptr;
  HYPRE_IJVector solution = nullptr;
  HYPRE_Solver solver = nullptr;
  HYPRE_ParCSRMatrix a = nullptr;
  HYPRE_ParVector b = nullptr;
  HYPRE_ParVector x = nullptr;
};

BoomerAmg::BoomerAmg(const Communicator& ranks, const Rows& rows) : objects_(std::make_unique<Objects>()) {
  Objects& own = *objects_;
  MPI_Comm all = MPI_Comm_f2c(ranks.transport()->handle());
  const int count = static_cast<int>(rows.lengths.size());
  const int last = rows.first + count - 1;
  own.numbers.resize(count);
  std::iota(own.numbers.begin(), own.numbers.end(), rows.first);

  std::vector<int> lengths = rows.lengths;
  FLUVIA_HYPRE_CALL(IJMatrixCreate)(all, rows.first, last, rows.first, last, &own.matrix);
  FLUVIA_HYPRE_CALL(IJMatrixSetObjectType)(own.matrix, HYPRE_PARCSR);
  FLUVIA_HYPRE_CALL(IJMatrixInitialize)(own.matrix);
  FLUVIA_HYPRE_CALL(IJMatrixSetValues)
  (own.matrix, count, lengths.data(), own.numbers.data(), rows.columns.data(), rows.values.data());
  FLUVIA_HYPRE_CALL(IJMatrixAssemble)(own.matrix);
  FLUVIA_HYPRE_CALL(IJMatrixGetObject)(own.matrix, reinterpret_cast<void**>(&own.a));
  for (const auto& [vector, object] : {std::pair(&own.right_side, &own.b), {&own.solution, &own.x}}) {
    FLUVIA_HYPRE_CALL(IJVectorCreate)(all, rows.first, last, vector);
    FLUVIA_HYPRE_CALL(IJVectorSetObjectType)(*vector, HYPRE_PARCSR);
    FLUVIA_HYPRE_CALL(IJVectorInitialize)(*vector);
    FLUVIA_HYPRE_CALL(IJVectorAssemble)(*vector);
    FLUVIA_HYPRE_CALL(IJVectorGetObject)(*vector, reinterpret_cast<void**>(object));
  }
  FLUVIA_HYPRE_CALL(BoomerAMGCreate)(&own.solver);
  FLUVIA_HYPRE_CALL(BoomerAMGSetMaxIter)(own.solver, 1);
  FLUVIA_HYPRE_CALL(BoomerAMGSetTol)(own.solver, 0);
  FLUVIA_HYPRE_CALL(BoomerAMGSetup)(own.solver, own.a, own.b, own.x);
}

BoomerAmg::~BoomerAmg() {
  FLUVIA_HYPRE_CALL(BoomerAMGDestroy)(objects_->solver);
  FLUVIA_HYPRE_CALL(IJVectorDestroy)(objects_->right_side);
  FLUVIA_HYPRE_CALL(IJVectorDestroy)(objects_->solution);
  FLUVIA_HYPRE_CALL(IJMatrixDestroy)(objects_->matrix);
}

void BoomerAmg::cycle(std::span<double> values) {
  const Objects& own = *objects_;
  const int count = static_cast<int>(values.size());
  FLUVIA_HYPRE_CALL(IJVectorSetValues)(own.right_side, count, own.numbers.data(), values.data());
  FLUVIA_HYPRE_CALL(ParVectorSetConstantValues)(own.x, 0);
  FLUVIA_HYPRE_CALL(BoomerAMGSolve)(own.solver, own.a, own.b, own.x);
  FLUVIA_HYPRE_CALL(IJVectorGetValues)(own.solution, count, own.numbers.data(), values.data());
}

}  // namespace fluvia::comm

#else

namespace fluvia::comm {

struct BoomerAmg::Objects {};

BoomerAmg::BoomerAmg(const Communicator& /*ranks*/, const Rows& /*rows*/) {
  throw Error("this build of Fluvia has no hypre");
}

BoomerAmg::~BoomerAmg() = default;

void BoomerAmg::cycle(std::span<double> /*values*/) {}

}  // namespace fluvia::comm

#endif
