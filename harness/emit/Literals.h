// Writes data and text into a Python script, bit for bit and never as code.

#pragma once

#include "harness/emit/Names.h"

namespace tilefuzz::harness::emit {

/// One line of comment, whatever `text` holds.
std::string printComment(std::string_view text);

/// A Python float that is exactly `value`, or any NaN.
std::string printFloat(double value);

/// What to pass to a kernel's launcher for a scalar parameter.
std::string printScalar(program::DType dtype, program::Bits bits);

/// A tensor on the CPU that holds `bytes`, with an i1 as a byte. Unless
/// `keepsNaNs`, a NaN may become another.
std::string printTensor(program::DType dtype, const program::Bytes &bytes,
                        bool keepsNaNs = true,
                        Library library = Library::Torch);

/// The list of the numbers in `tensor`, which `printTensor` made.
std::string printNumbers(program::DType dtype, std::string_view tensor,
                         Library library = Library::Torch);

} // namespace tilefuzz::harness::emit
