// Spells buffers as numbers where they are few, and as bytes otherwise.

#include "harness/emit/Literals.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>

#include <cmath>

namespace tilefuzz::harness::emit {

using namespace program;

static constexpr size_t mostReadable = 64;
static constexpr size_t longestComment = 400;

std::string printComment(std::string_view text) {
  std::string line = "# ";
  for (char each : text.substr(0, longestComment)) {
    // Near the top of a file, `coding:` would choose how Python decodes it.
    if ((each == ':' || each == '=') && line.ends_with("coding"))
      line += ' ';
    line += llvm::isPrint(each) ? each : ' ';
  }
  return line + '\n';
}

static std::string asFloat(std::string number) {
  if (number.find('n') != std::string::npos)
    return fmt::format("float(\"{}\")", number);
  return number.find_first_of(".e") == std::string::npos ? number + ".0"
                                                         : number;
}

std::string printFloat(double value) {
  return asFloat(std::isnan(value) ? "nan" : fmt::format("{}", value));
}

/// The short spelling, if it survives PyTorch's rounding through f32.
static std::string printElement(DType dtype, Bits bits) {
  if (isInteger(dtype))
    return byteSize(dtype) == 1 && dtype != DType::I8
               ? std::to_string(bits)
               : std::to_string(llvm::SignExtend64(bits, bitWidth(dtype)));
  std::string brief = formatElement(dtype, bits);
  double value = 0;
  bool survives =
      llvm::to_float(brief, value) && encodeFloat(dtype, float(value)) == bits;
  return survives ? asFloat(brief) : printFloat(decodeFloat(dtype, bits));
}

static bool isNaN(DType dtype, Bits bits) {
  return isFloat(dtype) && std::isnan(decodeFloat(dtype, bits));
}

std::string printScalar(DType dtype, Bits bits) {
  if (isNaN(dtype, bits)) {
    Bytes bytes(byteSize(dtype));
    writeElement(bytes, dtype, 0, bits);
    return printTensor(dtype, bytes) + ".item()";
  }
  // The launchers of some releases take an i8 only from 0 to 255.
  bool isBits = isUnsigned(dtype) || dtype == DType::I8;
  return isBits ? std::to_string(bits) : printElement(dtype, bits);
}

/// The length of the shortest start of `bytes` that repeats to make them all.
static size_t periodOf(const Bytes &bytes, size_t unit) {
  for (size_t period = unit; period <= mostReadable * unit; period += unit)
    if (period < bytes.size() && bytes.size() % period == 0 &&
        std::equal(bytes.begin() + period, bytes.end(), bytes.begin()))
      return period;
  return bytes.size();
}

std::string printTensor(DType dtype, const Bytes &bytes, bool keepsNaNs,
                        Library library) {
  std::string_view inJax =
      dtypeIn(Library::Jax, dtype == DType::I1 ? DType::U8 : dtype);
  auto fromBytes = [&](const std::string &literal) {
    if (library == Library::Jax)
      return fmt::format("np.frombuffer(bytearray({}), {})", literal, inJax);
    return fmt::format("torch.frombuffer(bytearray({}), dtype={})", literal,
                       dtypeIn(Library::Torch, dtype));
  };
  if (llvm::all_of(bytes, [](uint8_t byte) { return byte == poisonByte; }))
    return fromBytes(fmt::format("[{:#x}] * {}", poisonByte, bytes.size()));

  size_t period = periodOf(bytes, byteSize(dtype));
  std::string repeats =
      period == bytes.size() ? "" : fmt::format(" * {}", bytes.size() / period);
  size_t count = period / byteSize(dtype);
  std::vector<std::string> numbers;
  for (size_t index = 0; index < count && count <= mostReadable; ++index)
    if (Bits bits = readElement(bytes, dtype, index);
        !keepsNaNs || !isNaN(dtype, bits))
      numbers.push_back(library == Library::Jax && isUnsigned(dtype)
                            ? std::to_string(bits)
                            : printElement(dtype, bits));
  if (numbers.size() < count)
    return fromBytes(fmt::format(
        "base64.b64decode(\"{}\"){}",
        llvm::encodeBase64(llvm::ArrayRef(bytes).take_front(period)), repeats));
  if (library == Library::Jax)
    return fmt::format("np.array([{}]{}, {})", fmt::join(numbers, ", "),
                       repeats, inJax);
  // PyTorch does little with fp8 but convert it.
  return fmt::format(
      "torch.tensor([{}]{}{}{})", fmt::join(numbers, ", "), repeats,
      isFp8(dtype) ? ").to(" : ", dtype=", dtypeIn(Library::Torch, dtype));
}

std::string printNumbers(DType dtype, std::string_view tensor,
                         Library library) {
  if (library == Library::Jax)
    return fmt::format("{}{}.tolist()", tensor,
                       isFloat(dtype)       ? ".astype(float)"
                       : dtype == DType::I1 ? ".view(np.uint8)"
                                            : "");
  if (isUnsigned(dtype) && bitWidth(dtype) > 8)
    return fmt::format("[x % 2**{} for x in {}.tolist()]", bitWidth(dtype),
                       tensor);
  return fmt::format("{}{}.tolist()", tensor,
                     isFloat(dtype) ? ".double()" : "");
}

} // namespace tilefuzz::harness::emit
