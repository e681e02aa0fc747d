tilefuzz_library(run
  SOURCES AdapterTarget.cpp Architecture.cpp Device.cpp Execution.cpp Hang.cpp
          KernelsFault.cpp LineTable.cpp LineWatch.cpp ProbeCache.cpp
          Replay.cpp Rig.cpp SavedArtifact.cpp SecondOpinion.cpp Skips.cpp
          TargetTable.cpp Toolkit.cpp Trial.cpp WrongTile.cpp
  LINK tilefuzz-workers tilefuzz-oracle tilefuzz-reduce tilefuzz-reports
       tilefuzz-llvm-dwarf)
add_dependencies(tilefuzz-run breakpoints)

tilefuzz_test(run
  SOURCES test/AdapterTargetTest.cpp test/ArchitectureTest.cpp test/ProbeCacheTest.cpp
          test/RigTest.cpp test/ToolkitTest.cpp test/TrialTest.cpp test/WrongTileTest.cpp
  LINK tilefuzz-targets tilefuzz-triage
  NEEDS tilefuzz-builtin tilefuzz-device mock-driver)
