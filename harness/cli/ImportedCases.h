// Cases from files of IR, on inputs that are guessed.

#pragma once

#include "harness/campaign/Corpus.h"
#include "harness/cli/Arguments.h"
#include "harness/ttir/Inputs.h"
#include "harness/ttir/IrFile.h"

namespace tilefuzz::harness {

struct ImportedCase : ttir::MadeInputs {
  program::Program program;
};

/// Throws InputError, which is OutsideLanguage for such a kernel.
ImportedCase importCase(ttir::IrFile &file,
                        const std::vector<std::string> &scalars);

/// One for each kernel in a folder of Triton's cache. One that cannot be judged
/// is only its source. Throws InputError and EnvironmentError.
std::vector<NamedCase>
importCache(const std::vector<std::filesystem::path> &files,
            const Arguments &arguments);

} // namespace tilefuzz::harness
