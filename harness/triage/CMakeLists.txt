add_subdirectory(minimizer)

tilefuzz_library(triage
  SOURCES FindingFolder.cpp Reduction.cpp Replay.cpp Rig.cpp SavedArtifact.cpp
          Signature.cpp StoredJson.cpp Triage.cpp Trial.cpp
  LINK tilefuzz-minimizer tilefuzz-target-registry tilefuzz-devices
       tilefuzz-reports)

tilefuzz_test(triage
  SOURCES test/SignatureTest.cpp test/TrialTest.cpp
  LINK tilefuzz-triage)
