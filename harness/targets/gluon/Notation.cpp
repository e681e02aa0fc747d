// Reads, checks and writes the text of layouts.

#include "harness/targets/gluon/Notation.h"

#include "program/Error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace tilefuzz::harness::gluon {

namespace {

/// No number, and no product of a list, needs to be over a tile's size.
constexpr int mostBits = 16;
constexpr size_t longestList = 32;
constexpr int deepest = 8;

void require(bool holds, std::string_view rule) {
  if (!holds)
    throw InputError(std::string(rule));
}

bool isPowerOfTwo(int64_t number) {
  return std::has_single_bit(static_cast<uint64_t>(number));
}

/// Of the product of powers of two.
int bitsOf(const Numbers &powers) {
  int bits = 0;
  for (int64_t power : powers)
    bits += std::countr_zero(static_cast<uint64_t>(power));
  return bits;
}

void requireSteps(const Bases &bases) {
  for (const Numbers &basis : bases)
    require(llvm::count(basis, 0) + 1 >= std::ssize(basis) &&
                llvm::all_of(basis,
                             [](int64_t n) { return !n || isPowerOfTwo(n); }),
            "each basis must move along at most one axis, by a power of two");
}

void requireOneRank(const Bases &bases) {
  for (const Numbers &basis : bases)
    require(basis.size() == bases[0].size(),
            "every list must have one number for each axis");
}

class Reader {
public:
  explicit Reader(llvm::StringRef text) : rest(text), length(text.size()) {}

  template <typename Result>
  Result whole(Result result) {
    if (!rest.ltrim().empty())
      failExpected("the end");
    return result;
  }

  Layout layout(int depth = 0) {
    using enum Layout::Kind;
    require(depth < deepest, "the layouts are nested too deeply");
    Layout read;
    if (opens("blocked")) {
      read = {.sizes = powers(),
              .lanes = then().powers(),
              .warps = then().powers(),
              .order = then().order()};
      requireOneRank({read.sizes, read.lanes, read.warps, read.order});
      require(bitsOf(read.lanes) == laneBits, "a warp has 32 lanes");
    } else if (opens("linear")) {
      read = {.kind = Linear,
              .registerBases = bases(),
              .laneBases = then().bases(),
              .warpBases = then().bases()};
      require(read.laneBases.size() == laneBits, "the lanes take 5 bases");
      require(read.registerBases.size() <= mostBits,
              "the registers take at most 16 bases");
      Bases all = read.laneBases;
      llvm::append_range(all, read.registerBases);
      llvm::append_range(all, read.warpBases);
      requireOneRank(all);
      requireSteps(all);
    } else if (opens("slice")) {
      read = {.kind = Slice,
              .index = number(),
              .parent = {then().layout(depth + 1)}};
      require(read.rank() > 0 && read.index <= read.rank(),
              "a slice takes away one of two or more axes");
    } else if (opens("mma")) {
      read = mma();
    } else if (opens("operand")) {
      read = operand(depth);
    } else if (depth == 0 && opens("tmem")) {
      read = {.kind = TensorMemory, .sizes = powers()};
      require(read.sizes.size() == 2 &&
                  llvm::is_contained({64, 128}, read.sizes[0]) &&
                  read.sizes[1] >= 8 && read.sizes[1] <= 256,
              "a block of tensor memory is 64 or 128 by 8 to 256");
    } else {
      failExpected("'blocked', 'linear', 'slice', 'mma' or 'operand'");
    }
    expect(")");
    return read;
  }

  SharedLayout shared() {
    using enum SharedLayout::Kind;
    SharedLayout read;
    if (opens("swizzled")) {
      read = {.vector = power(),
              .perPhase = then().power(),
              .phases = then().power(),
              .order = then().order()};
    } else if (opens("nvmma")) {
      read = {.kind = Nvmma, .swizzleBytes = number()};
      require(llvm::is_contained({0, 32, 64, 128}, read.swizzleBytes),
              "the swizzle is of 0, 32, 64 or 128 bytes");
      read.isTransposed = accept(",");
      if (read.isTransposed)
        expect("transposed");
    } else if (opens("padded")) {
      read = {.kind = Padded, .paddings = paddings(), .bases = then().bases()};
      requireSteps(read.bases);
    } else if (opens("linear")) {
      read = {.kind = Linear, .bases = bases()};
    } else {
      failExpected("'swizzled', 'nvmma', 'padded' or 'linear'");
    }
    requireOneRank(read.bases);
    expect(")");
    return read;
  }

  std::vector<SharedLayout> factors() {
    std::vector<SharedLayout> read = {shared()};
    if (accept(","))
      read.push_back(shared());
    return read;
  }

  View view() {
    View read;
    if (opens("permute"))
      read.order = order();
    else if (opens("reshape"))
      read.shape = powers();
    else
      failExpected("'permute' or 'reshape'");
    expect(")");
    return read;
  }

private:
  llvm::StringRef rest;
  size_t length;

  [[noreturn]] void failExpected(std::string_view what) const {
    throw InputError(fmt::format("expected {} at character {}", what,
                                 length - rest.ltrim().size() + 1));
  }

  bool accept(llvm::StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  void expect(llvm::StringRef token) {
    if (!accept(token))
      failExpected("'" + token.str() + "'");
  }

  bool opens(llvm::StringRef name) {
    if (!accept(name))
      return false;
    expect("(");
    return true;
  }

  Reader &then() {
    expect(",");
    return *this;
  }

  int64_t number() {
    rest = rest.ltrim();
    llvm::StringRef digits = rest.take_while(llvm::isDigit);
    uint32_t value = 0;
    if (digits.getAsInteger(10, value) || value > 1U << mostBits)
      failExpected("a number from 0 to 65536");
    rest = rest.drop_front(digits.size());
    return value;
  }

  int64_t power() {
    int64_t value = number();
    require(isPowerOfTwo(value), fmt::format("{} is no power of two", value));
    return value;
  }

  template <typename Item>
  std::vector<Item> list(Item (Reader::*item)()) {
    expect("[");
    std::vector<Item> items = {(this->*item)()};
    while (items.size() < longestList && accept(","))
      items.push_back((this->*item)());
    expect("]");
    return items;
  }

  Numbers numbers() { return list(&Reader::number); }

  Numbers anyPowers() { return list(&Reader::power); }

  /// Whose product is a number of elements or threads.
  Numbers powers() {
    Numbers read = anyPowers();
    require(bitsOf(read) <= mostBits, "a list's product is over 65536");
    return read;
  }

  Numbers order() {
    Numbers read = numbers();
    require(std::ranges::is_permutation(read, rowMajor(int(read.size()))),
            "an order must name each axis once");
    return read;
  }

  Bases bases() { return accept("[]") ? Bases() : list(&Reader::numbers); }

  Bases paddings() {
    Bases pairs = list(&Reader::anyPowers);
    std::set<int64_t> intervals;
    for (const Numbers &pair : pairs)
      require(pair.size() == 2 && intervals.insert(pair[0]).second,
              "paddings are pairs, each with an interval of its own");
    return pairs;
  }

  Layout mma() {
    Layout read = {
        .kind = Layout::Kind::Mma, .index = number(), .warps = then().powers()};
    const Numbers &sizes = read.sizes = then().anyPowers();
    if (read.index == 2)
      require(llvm::is_contained({2, 3}, read.rank()) &&
                  read == mmaLayout(read.warps),
              "version 2 has the instruction [16, 8], or [1, 16, 8] for three "
              "axes");
    else
      require(read.index == 3 && read.rank() == 2 && sizes.size() == 3 &&
                  sizes[0] == 16 && sizes[1] >= 8 && sizes[1] <= 256 &&
                  sizes[2] >= 8 && sizes[2] <= 32,
              "the version is 2, or 3 with two axes and the instruction [16, "
              "8 to 256, 8 to 32]");
    return read;
  }

  Layout operand(int depth) {
    Layout read = {.kind = Layout::Kind::Operand,
                   .index = number(),
                   .parent = {then().layout(depth + 1)}};
    read.width = then().number();
    const Layout &parent = read.parent[0];
    require(read.index <= (parent.isMma(3) ? 0 : 1),
            "the side is 0 or 1, and 0 for version 3");
    require(parent.kind == Layout::Kind::Mma
                ? isPowerOfTwo(read.width) && read.width <= 16
                : parent.kind == Layout::Kind::Blocked && read.width == 0 &&
                      llvm::is_contained({2, 3}, parent.rank()),
            "an operand is of an mma layout, with a width of 1 to 16, or of a "
            "blocked one of two or three axes, with a width of 0");
    return read;
  }
};

} // namespace

Layout parseLayout(std::string_view text) {
  Reader reader(text);
  return reader.whole(reader.layout());
}

SharedLayout parseSharedLayout(std::string_view text) {
  Reader reader(text);
  return reader.whole(reader.shared());
}

std::vector<SharedLayout> parseFactors(std::string_view text) {
  Reader reader(text);
  return reader.whole(reader.factors());
}

View parseView(std::string_view text) {
  Reader reader(text);
  return reader.whole(reader.view());
}

std::string toText(const Layout &layout) {
  using enum Layout::Kind;
  switch (layout.kind) {
  case Blocked:
    return fmt::format("blocked({}, {}, {}, {})", layout.sizes, layout.lanes,
                       layout.warps, layout.order);
  case Linear:
    return fmt::format("linear({}, {}, {})", layout.registerBases,
                       layout.laneBases, layout.warpBases);
  case Slice:
    return fmt::format("slice({}, {})", layout.index, toText(layout.parent[0]));
  case Mma:
    return fmt::format("mma({}, {}, {})", layout.index, layout.warps,
                       layout.sizes);
  case Operand:
    return fmt::format("operand({}, {}, {})", layout.index,
                       toText(layout.parent[0]), layout.width);
  case TensorMemory:
    return fmt::format("tmem({})", layout.sizes);
  }
  llvm_unreachable("every kind has a spelling");
}

std::string toText(const SharedLayout &layout) {
  using enum SharedLayout::Kind;
  switch (layout.kind) {
  case Swizzled:
    return fmt::format("swizzled({}, {}, {}, {})", layout.vector,
                       layout.perPhase, layout.phases, layout.order);
  case Nvmma:
    return fmt::format("nvmma({}{})", layout.swizzleBytes,
                       layout.isTransposed ? ", transposed" : "");
  case Padded:
    return fmt::format("padded({}, {})", layout.paddings, layout.bases);
  case Linear:
    return fmt::format("linear({})", layout.bases);
  }
  llvm_unreachable("every kind has a spelling");
}

std::string toText(const std::vector<SharedLayout> &factors) {
  std::string text;
  for (const SharedLayout &factor : factors)
    text += (text.empty() ? "" : ", ") + toText(factor);
  return text;
}

std::string toText(const View &view) {
  if (!view.order.empty())
    return fmt::format("permute({})", view.order);
  return view.shape.empty() ? "" : fmt::format("reshape({})", view.shape);
}

} // namespace tilefuzz::harness::gluon
