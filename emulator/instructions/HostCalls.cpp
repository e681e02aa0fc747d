// `vprintf` and `__assertfail`, as the PTX Writer's Guide to Interoperability
// declares them.

#include "emulator/instructions/HostCalls.h"

#include "emulator/machine/AddressMap.h"
#include "emulator/machine/Cluster.h"
#include "emulator/machine/MemoryPort.h"

#include <fmt/printf.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace tilefuzz::emulator {
namespace {

/// One thread's view of memory.
class Reader {
public:
  Reader(Warp &warp, unsigned lane) : port(warp), lane(lane) {}

  template <class T>
  T at(uint64_t generic) {
    Space space = spaceOfGeneric(generic);
    T value;
    std::memcpy(
        &value,
        port.check({space, generic - windowOf(space)}, lane, sizeof value),
        sizeof value);
    return value;
  }
  template <class T = uint64_t>
  T argument(uint64_t local) {
    return at<T>(windowOf(Space::Local) + local);
  }
  /// The next of a list of arguments, each of which is aligned to its size.
  template <class T>
  T next(uint64_t &list) {
    list = llvm::alignTo(list, sizeof(T)) + sizeof(T);
    return at<T>(list - sizeof(T));
  }
  std::string text(uint64_t generic) {
    std::string text;
    while (char next = at<char>(generic++))
      text += next;
    return text;
  }

private:
  MemoryPort port;
  unsigned lane;
};

/// `flags` is all from the `%` up to the length.
std::string convert(Reader &reader, const std::string &flags, bool isLong,
                    char kind, uint64_t &list) {
  auto print = [&](const auto &value) {
    return fmt::sprintf(flags + kind, value);
  };
  if (kind == '%')
    return "%";
  if (kind == 's')
    return print(reader.text(reader.next<uint64_t>(list)));
  if (kind == 'p') {
    auto address = reader.next<uint64_t>(list);
    return address ? fmt::format("{:#x}", address) : "(nil)";
  }
  if (llvm::StringRef("fFeEgGaA").contains(kind))
    return print(reader.next<double>(list));
  if (llvm::StringRef("dic").contains(kind))
    return isLong ? print(reader.next<int64_t>(list))
                  : print(reader.next<int32_t>(list));
  if (!llvm::StringRef("uoxX").contains(kind))
    refuse("the conversion `{}{}` of vprintf", flags, kind);
  return isLong ? print(reader.next<uint64_t>(list))
                : print(reader.next<uint32_t>(list));
}

std::string formatted(Reader &reader, llvm::StringRef format, uint64_t list) {
  // A width of more digits would let a kernel fill the host's memory.
  constexpr size_t longestFlags = 6;
  std::string text;
  while (!format.empty()) {
    auto [plain, rest] = format.split('%');
    llvm::StringRef flags = rest.take_front(
        std::min(rest.find_first_not_of("-+ #0123456789."), longestFlags));
    llvm::StringRef kind = rest.drop_front(flags.size()).ltrim("hl");
    text += plain;
    if (kind.empty())
      break;
    bool isLong = rest.drop_front(flags.size()).starts_with("l");
    try {
      text += convert(reader, "%" + flags.str(), isLong, kind.front(), list);
    } catch (const fmt::format_error &) {
      refuse("the conversion `%{}{}` of vprintf", flags.str(), kind.front());
    }
    format = kind.drop_front();
  }
  return text;
}

void emitPrint(Decoder &d, uint64_t format, uint64_t list) {
  d.emit([=](Warp &warp) {
    constexpr size_t mostBytes = 1 << 26;
    std::string &printed = warp.cluster.seen.printed[warp.cluster.index()];
    for (unsigned lane : EachBit{warp.active()}) {
      Reader reader(warp, lane);
      printed += formatted(reader, reader.text(reader.argument(format)),
                           reader.argument(list));
    }
    if (printed.size() > mostBytes)
      refuse("a block prints more than {} bytes", mostBytes);
  });
}

/// In the words of the CUDA driver.
void emitFailure(Decoder &d, uint64_t message, uint64_t file, uint64_t line,
                 uint64_t function) {
  d.emit([=](Warp &warp) {
    unsigned lane = std::countr_zero(warp.active());
    Reader reader(warp, lane);
    auto [x, y, z] = warp.launch.blockAt(warp.cluster.index(), warp.block.rank);
    throw Stop(Outcome::Status::Assertion,
               fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},0,0] "
                           "Assertion `{}` failed.",
                           reader.text(reader.argument(file)),
                           reader.argument<uint32_t>(line),
                           reader.text(reader.argument(function)), x, y, z,
                           warp.index * warpSize + lane,
                           reader.text(reader.argument(message))));
  });
}

} // namespace

bool emitIfHostCall(Decoder &d, std::string_view name,
                    std::span<const Symbol> arguments) {
  if (llvm::any_of(arguments, [](const Symbol &each) {
        return each.space != Space::Local;
      }))
    return false;
  if (name == "vprintf" && arguments.size() == 2)
    emitPrint(d, arguments[0].address, arguments[1].address);
  else if (name == "__assertfail" && arguments.size() == 5)
    emitFailure(d, arguments[0].address, arguments[1].address,
                arguments[2].address, arguments[3].address);
  else
    return false;
  return true;
}

} // namespace tilefuzz::emulator
