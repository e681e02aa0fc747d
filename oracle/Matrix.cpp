// Multiplies with Eigen's vectorised row operations. Its matrix product would
// choose the order of summation by the processor's cache sizes.

#include "oracle/Matrix.h"

#include <Eigen/Core>

namespace tilefuzz::oracle {

void Matrix::addProduct(const Matrix &left, const Matrix &right) {
  assert(left.rows == rows && right.columns == columns &&
         left.columns == right.rows);
  auto term = [&](int64_t row, int64_t k) {
    return Eigen::ArrayXd::Map(&right.entries[k * columns], columns) *
           left.entries[row * left.columns + k];
  };
  for (int64_t row = 0; row < rows; ++row) {
    auto sum = Eigen::ArrayXd::Map(&entries[row * columns], columns);
    int64_t k = 0;
    for (; k + 4 <= left.columns; k += 4)
      sum = sum + term(row, k) + term(row, k + 1) + term(row, k + 2) +
            term(row, k + 3);
    for (; k < left.columns; ++k)
      sum += term(row, k);
  }
}

} // namespace tilefuzz::oracle
