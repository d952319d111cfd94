// Usage: cvode_robertson RUNS RTOL ATOL. Prints the seconds of integration, then each run's end.
// BDF with a dense direct solver and the exact Jacobian; the solver's memory is reused between runs.

#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

namespace {

constexpr double k2 = 3e7;
constexpr double k3 = 1e4;

int rates(double, N_Vector state, N_Vector out, void* k1) {
  const double* y = NV_DATA_S(state);
  double* f = NV_DATA_S(out);
  f[0] = k3 * y[1] * y[2] - *static_cast<double*>(k1) * y[0];
  f[2] = k2 * y[1] * y[1];
  f[1] = -f[0] - f[2];
  return 0;
}

int jacobian(double, N_Vector state, N_Vector, SUNMatrix out, void* k1, N_Vector, N_Vector, N_Vector) {
  const double* y = NV_DATA_S(state);
  const std::array<double, 3> first = {-*static_cast<double*>(k1), k3 * y[2], k3 * y[1]};
  const std::array<double, 3> last = {0, 2 * k2 * y[1], 0};
  for (int j = 0; j < 3; ++j) {
    SM_ELEMENT_D(out, 0, j) = first[j];
    SM_ELEMENT_D(out, 1, j) = -first[j] - last[j];
    SM_ELEMENT_D(out, 2, j) = last[j];
  }
  return 0;
}

}  // namespace

int main(int, char** arguments) {
  std::vector<std::array<double, 3>> states(std::stoi(arguments[1]), {1, 0, 0});
  SUNContext context = nullptr;
  SUNContext_Create({}, &context);
  N_Vector y = N_VMake_Serial(3, states[0].data(), context);
  SUNMatrix matrix = SUNDenseMatrix(3, 3, context);
  void* solver = CVodeCreate(CV_BDF, context);
  double k1 = 0;
  CVodeInit(solver, rates, 0, y);
  CVodeSStolerances(solver, std::stod(arguments[2]), std::stod(arguments[3]));
  CVodeSetLinearSolver(solver, SUNLinSol_Dense(y, matrix, context), matrix);
  CVodeSetJacFn(solver, jacobian);
  CVodeSetUserData(solver, &k1);
  CVodeSetMaxNumSteps(solver, 1000000);

  const auto start = std::chrono::steady_clock::now();
  for (std::size_t run = 0; run < states.size(); ++run) {
    k1 = 0.01 + 0.09 * run / (states.size() - 1);
    N_VSetArrayPointer(states[run].data(), y);
    CVodeReInit(solver, 0, y);
    double reached = 0;
    if (CVode(solver, 1e5, y, &reached, CV_NORMAL) < 0) return 1;
  }
  std::printf("%g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  for (const auto& u : states) std::printf("%.17g %.17g %.17g\n", u[0], u[1], u[2]);
}
