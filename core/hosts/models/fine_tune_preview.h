#pragma once

// Shows a fine-tune's records as the model will see them, before any run is launched.

#include "core/hosts/provisioning.h"

namespace paceline {

/// Reads and tokenises the records on this machine, which needs no PyTorch for it. Of a model on the hub, only the
/// tokeniser's and the config files are downloaded. It blocks, and throws a Failure or Cancelled. The Failure's code is
/// `packages_missing` if packages are lacking, and `installsPackages` is false.
RecordsPreview previewRecords(const Settings& settings, const Access& access, bool installsPackages,
                              const OnActivity& onActivity);

} // namespace paceline
