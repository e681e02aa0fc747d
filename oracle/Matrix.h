// Products of matrices of doubles that are the same on every machine.

#pragma once

#include <cstdint>
#include <vector>

namespace tilefuzz::oracle {

struct Matrix {
  int64_t rows = 0, columns = 0;
  /// In row-major order.
  std::vector<double> entries;

  Matrix(int64_t rows, int64_t columns)
      : rows(rows), columns(columns), entries(rows * columns) {}

  /// Adds `left * right`. Each entry gains its products one at a time, in
  /// order, whatever the processor's caches and vector width.
  void addProduct(const Matrix &left, const Matrix &right);
};

} // namespace tilefuzz::oracle
