#pragma once

// Which files of a folder are a data set, told by their names alone.

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace paceline {

struct DataFiles {
    /// For idx and npy, the inputs and then the labels.
    std::vector<std::string> train;
    std::vector<std::string> validation;

    [[nodiscard]] std::set<std::string> all() const;
};

/// Of the `names` in the folder `root`. Throws a Failure if there is no training split.
DataFiles chooseDataFiles(const std::string& format, const std::set<std::string>& names, const std::string& root);

/// The same for this machine, with whole paths. `root` may also be the one file that holds the training split.
DataFiles findDataFiles(const std::string& format, const std::filesystem::path& root);

/// Finds inputs and labels among the names of files or tensors, by their words. Empty for a split that isn't there.
DataFiles pairByNames(const std::set<std::string>& names, const std::string& root);

} // namespace paceline
