// Prints a stack in glibc's format, and parses that format.

#include "harness/workers/Backtrace.h"

#include "harness/workers/Symbols.h"
#include "harness/workers/Traceback.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <csignal>
#include <execinfo.h>
#include <unistd.h>

namespace tilefuzz::harness {
namespace {

constexpr llvm::StringLiteral heading = "Native stack:\n";
constexpr size_t wantedFrames = 3;
constexpr int printedFrames = 48;

std::array<struct sigaction, NSIG> earlierActions;

void printStack(int signal, siginfo_t *cause, void *) {
  std::array<void *, printedFrames> frames;
  if (write(STDERR_FILENO, heading.data(), heading.size()) > 0)
    backtrace_symbols_fd(frames.data(), backtrace(frames.data(), printedFrames),
                         STDERR_FILENO);
  sigaction(signal, &earlierActions[signal], nullptr);
  // A fault recurs on return, and so reaches a sanitizer with its address.
  if (cause->si_code <= 0)
    raise(signal);
}

struct NativeFrame {
  llvm::StringRef file;
  /// Only for an exported function, and `offset` is then within it.
  llvm::StringRef symbol;
  uint64_t offset = 0;

  /// From `file(symbol+0x12)[0x7f34]`, `file(+0x12)[0x7f34]` or `file[0x12]`.
  static std::optional<NativeFrame> parse(llvm::StringRef line) {
    static const llvm::Regex form(
        R"(^(.*)(\(([^()]*)\+(0x[0-9a-f]+|0)\) ?)\[0x[0-9a-f]+\]$)");
    static const llvm::Regex fixed(R"(^([^()]*)(\(\) ?)?\[(0x[0-9a-f]+)\]$)");
    llvm::SmallVector<llvm::StringRef> parts;
    NativeFrame frame;
    if (form.match(line, &parts))
      frame.symbol = parts[3];
    else if (!fixed.match(line, &parts))
      return std::nullopt;
    frame.file = parts[1];
    parts.back().getAsInteger(0, frame.offset);
    return frame;
  }

  bool isInRuntime() const {
    static const llvm::Regex runtime(
        R"(^(libc|libpthread|libstdc\+\+|libgcc_s|linux-vdso)[.-])");
    return runtime.match(llvm::sys::path::filename(file));
  }

  /// A return address lies past its call, which may end the function. The
  /// address of a fault may be the function's first.
  std::string name(bool isFault) const {
    std::string function = symbol.empty()
                               ? findFunction(file, offset - (isFault ? 0 : 1))
                               : symbol.str();
    if (function.empty())
      return fmt::format("{}+{:#x}", llvm::sys::path::filename(file).str(),
                         offset);
    return plainName(function);
  }
};

bool onlyReports(llvm::StringRef function) {
  static const llvm::Regex reporter(
      "^(llvm::(report_(fatal|bad_alloc)_error|reportFatal[A-Za-z]*Error|"
      "llvm_unreachable_internal)|std::(terminate|__throw_|__glibcxx_assert)|"
      "__(cxa|cxxabiv1|gnu_cxx::__verbose|clang_call_terminate)|_Unwind_)");
  return reporter.match(function);
}

/// Generic frames serve only if there are no others.
std::vector<std::string> nativeFrames(llvm::StringRef stack) {
  std::vector<std::string> telling, generic;
  // The handler's frames end at the signal's trampoline, in the C library.
  int sinceHandler = 0;
  for (llvm::StringRef line : llvm::split(stack, '\n')) {
    std::optional<NativeFrame> frame = NativeFrame::parse(line);
    if (!frame || telling.size() == wantedFrames)
      break;
    sinceHandler += sinceHandler > 0 || frame->isInRuntime();
    if (sinceHandler == 0 || frame->isInRuntime())
      continue;
    std::string name = frame->name(/*isFault=*/sinceHandler == 2);
    std::vector<std::string> &kept = isGenericFrame(name) ? generic : telling;
    if (!onlyReports(name) && !llvm::is_contained(kept, name))
      kept.push_back(std::move(name));
  }
  return telling.empty() ? generic : telling;
}

} // namespace

void printStackOnCrash() {
  // The first call loads the unwinder, which a signal handler must not.
  void *frame = nullptr;
  backtrace(&frame, 1);
  // An overflow leaves no room on the usual stack.
  static std::array<char, 1 << 16> room;
  stack_t spare = {.ss_sp = room.data(), .ss_size = room.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = printStack;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL})
    sigaction(signal, &action, &earlierActions[signal]);
}

bool isGenericFrame(llvm::StringRef function) {
  static const llvm::Regex language(
      "^(std::|__gnu_cxx::|pybind11::|_?Py[A-Z_]|cfunction_)");
  static const llvm::Regex support(
      "^llvm::(detail::|function_ref|unique_function|Small|(Mutable)?ArrayRef|"
      "Dense(Map|Set)|SetVector|MapVector|String(Ref|Map)|PointerUnion|APInt|"
      "(simple_)?ip?list|(dyn_)?cast|isa|CastInfo|CastIsPossible|DefaultDoCast|"
      "TypeSwitch|CrashRecoveryContext)");
  static const llvm::Regex accessor(
      "^mlir::(detail::|OpTrait::|(Attribute|Type|Op)Interface::|"
      "(Attribute|Type|Value|Op|OpState|Operation|OpResult|OpOperand|Block|"
      "Region|(Value|Type|Operand|Result)Range|(Shaped|Tensor|RankedTensor)"
      "Type|(Op)?Builder|RewriterBase|StorageUniquer|IRMapping|"
      "IRObjectWithUseList)::)");
  static const llvm::Regex driver(
      R"(^(mlir|\(anonymous namespace\))::(PassManager::|PatternApplicator::|)"
      "(Op)?ConversionPattern|ConvertOpToLLVMPattern::|TypeConverter::|"
      "Operation(Converter|Legalizer)::|(Greedy|Region)PatternRewriteDriver::|"
      "applyPatterns|apply(Partial|Full)Conversion)");
  return language.match(function) || support.match(function) ||
         accessor.match(function) || driver.match(function);
}

std::vector<std::string> findFrames(llvm::StringRef log,
                                    llvm::StringRef ignoredFolder,
                                    llvm::StringRef message) {
  std::vector<std::string> frames;
  if (log.contains(heading))
    frames = nativeFrames(log.split(heading).second);
  else if (auto named = findException(log, message, ignoredFolder))
    frames = std::move(named->frames);
  else if (auto first = findException(log, {}, ignoredFolder))
    frames = std::move(first->frames);
  frames.resize(std::min(frames.size(), wantedFrames));
  return frames;
}

} // namespace tilefuzz::harness
