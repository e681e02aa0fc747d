// The kinds of option, and those that several commands share.

#pragma once

#include "harness/cli/Arguments.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"
#include "program/Limits.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace tilefuzz::harness {

/// Throws InputError.
inline Arch readArch(const std::string &text) {
  if (Arch arch = Arch::parse(text))
    return arch;
  throw InputError(
      fmt::format("'{}' is not an architecture such as sm_90", text));
}

/// Adds options to one command.
class Declaration {
public:
  Declaration(CLI::App &parent, Arguments &arguments, const std::string &name,
              const std::string &purpose, decltype(Arguments::command) command)
      : app(*parent.add_subcommand(name, purpose)), arguments(arguments) {
    app.callback([&arguments, command] { arguments.command = command; });
  }

  CLI::App &app;

  /// An option whose text `read` takes apart, throwing InputError.
  CLI::Option *parsed(const std::string &name, const std::string &type,
                      const std::string &help,
                      const std::function<void(const std::string &)> &read) {
    auto checked = [name, read](const std::string &text) {
      try {
        read(text);
      } catch (const InputError &error) {
        throw CLI::ValidationError(name, error.what());
      }
    };
    return app.add_option_function<std::string>(name, checked, help)
        ->type_name(type);
  }

  template <typename Into>
  CLI::Option *number(const std::string &name, Into &into, uint64_t least,
                      uint64_t most, const std::string &help) {
    return parsed(
        name, "N", help, [&into, least, most](const std::string &text) {
          uint64_t value = 0;
          if (llvm::StringRef(text).getAsInteger(10, value) || value < least ||
              value > most)
            throw InputError(fmt::format(
                "'{}' is not a whole number from {} to {}", text, least, most));
          into = value;
        });
  }

  Declaration &files(const std::string &name, const std::string &help,
                     bool many = false) {
    CLI::Option *option =
        app.add_option(name, arguments.paths, help)->required();
    option->type_name("");
    if (!many)
      option->expected(1)->allow_extra_args(false);
    return *this;
  }

  Declaration &target() {
    app.add_option("--target", arguments.target,
                   fmt::format("One of {}; the first is the default",
                               allTargets().usages()))
        ->type_name("TARGET");
    return arch();
  }

  CLI::Option *targets(const std::string &name, const std::string &help) {
    return app.add_option(name, arguments.otherTargets, help)
        ->type_name("TARGET")
        ->allow_extra_args(false);
  }

  Declaration &arch() {
    parsed("--arch", "sm_NN", "Default: the GPU's, or sm_90",
           [&arch = arguments.arch](const std::string &text) {
             arch = readArch(text);
           });
    return *this;
  }

  Declaration &compiler() {
    target();
    app.add_option("--fault", arguments.faults, "Switch on a planted fault")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->delimiter(',');
    app.add_option("--skip", arguments.compile.skip,
                   "Leave out an optional pass")
        ->type_name("PASS")
        ->allow_extra_args(false)
        ->delimiter(',');
    return limits();
  }

  Declaration &limits() {
    parsed("--timeout", "TIME",
           "CPU time for one compile (default: 10s for builtin, else 60s)",
           [&timeout = arguments.compile.timeout](const std::string &text) {
             timeout = parseDuration(text);
           });
    parsed(
        "--memory", "MIB", "Memory for one compiler worker (default: 4096)",
        [&bytes = arguments.compile.memoryBytes](const std::string &text) {
          uint32_t mebibytes = 0;
          if (llvm::StringRef(text).getAsInteger(10, mebibytes) || !mebibytes)
            throw InputError(fmt::format("'{}' is not a number of MiB", text));
          bytes = int64_t(mebibytes) << 20;
        });
    return ptxasSwitch();
  }

  Declaration &ptxasSwitch() {
    return negative("--no-ptxas-opt", arguments.compile.optimizePtx,
                    "Assemble with optimisation off");
  }

  Declaration &negative(const std::string &name, bool &setting,
                        const std::string &help) {
    app.add_flag_callback(name, [&setting] { setting = false; }, help);
    return *this;
  }

  Declaration &device() {
    app.add_option("--device", arguments.device,
                   "Default: auto, the GPU if there is one, else the emulator")
        ->check(CLI::IsMember({"auto", "gpu", "emulator", "none"}))
        ->type_name("");
    return *this;
  }

  Declaration &json() {
    app.add_flag("--json", arguments.json, "Print the result as JSON");
    return *this;
  }

  Declaration &jobs() {
    number("-j,--jobs", arguments.jobs, 1, 1024,
           "Parallel jobs (default: one per CPU)");
    return *this;
  }

  Declaration &time(const std::string &help) {
    parsed("--time", "TIME", help,
           [&seconds = arguments.seconds](const std::string &text) {
             seconds = parseDuration(text);
           });
    return *this;
  }

  Declaration &path(const std::string &name, std::string &into,
                    const std::string &type, const std::string &help) {
    app.add_option(name, into, help)->type_name(type);
    return *this;
  }

  Declaration &out() {
    return path("--out", arguments.out, "DIR",
                "The campaign's folder (default: tilefuzz-out)");
  }

  Declaration &known() {
    return path(
        "--known", arguments.knownFile, "FILE",
        "The known-findings file (default: known.txt in the campaign folder)");
  }

  Declaration &output(const std::string &help) {
    return path("-o,--output", arguments.output, "FILE", help);
  }

  Declaration &launch() {
    program::Launch &launch = arguments.launch;
    number("--warps", launch.warps, 1, program::limits::warps,
           "For Triton IR (default: from the file's launch line, or 4)");
    number("--stages", launch.stages, 1, program::limits::stages,
           "For Triton IR (default: from the file's launch line, or 3)");
    number("--ctas", launch.ctas, 1, program::limits::ctas,
           "For Triton IR (default: from the file's launch line, or 1)");
    return *this;
  }

  /// For the commands that run one of the user's.
  Declaration &command(const std::string &help) {
    files("COMMAND", help, /*many=*/true);
    parsed("--timeout", "TIME", "End the command after this long",
           [&seconds = arguments.seconds](const std::string &text) {
             seconds = parseDuration(text);
           });
    number("--configs", arguments.capture.configs, 1, 1 << 16,
           "Try at most this many configurations of each autotuner (default: "
           "all)");
    return arch().jobs().json();
  }

  Declaration &capturing(const std::string &folder) {
    path("--out", arguments.output, "DIR", "Default: " + folder);
    app.add_option("--kernel", arguments.capture.kernels,
                   "Save only the kernels whose names match, as in 'attn_*'")
        ->type_name("GLOB")
        ->allow_extra_args(false);
    number("--programs", arguments.capture.programs, 1,
           program::limits::instances,
           "Keep at most this many program instances of a grid (default: "
           "all of a small launch, else up to 8)");
    number("--shapes", arguments.capture.shapes, 1, 1 << 16,
           "Save at most this many launches of each compiled kernel (default: "
           "16)");
    return device();
  }

  Declaration &generator() {
    app.add_option("--profile", arguments.generator.profile,
                   "What programs focus on")
        ->check(CLI::IsMember(generator::profiles()))
        ->type_name("");
    app.add_option("--without", arguments.generator.without,
                   "Leave out a feature, such as f64 or dot.f32")
        ->type_name("FEATURE")
        ->allow_extra_args(false)
        ->delimiter(',');
    app.add_option("--from", arguments.from,
                   "Mutate these cases instead of generating new ones")
        ->type_name("DIR")
        ->allow_extra_args(false)
        ->excludes("--profile");
    return *this;
  }

private:
  Arguments &arguments;
};

} // namespace tilefuzz::harness
