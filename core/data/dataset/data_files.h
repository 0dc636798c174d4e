#pragma once

// Finds the files of a data set in a folder. It uses only the words in their names, such as train, val and labels,
// so it also works for the listing of a folder on another host.

#include "core/data/formats/data_format.h"

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace paceline {

/// The files of each split. For the formats idx and npy, a split has two: the inputs, and then the labels.
struct DataFiles {
    std::vector<std::string> train;
    std::vector<std::string> validation; ///< Empty if the data set has no validation split.

    [[nodiscard]] std::set<std::string> all() const;
};

/// Chooses among the `names` of a folder's files. `root` only names that folder in messages. Throws a Failure if there
/// is no training split, or if the choice is ambiguous.
DataFiles chooseDataFiles(DataFormat format, const std::set<std::string>& names, const std::string& root);

/// Chooses among the files of a folder on this machine, and returns their paths. `root` may also be the one file that
/// holds the training split. Throws a Failure.
DataFiles findDataFiles(DataFormat format, const std::filesystem::path& root);

/// Finds the inputs and the labels of each split among the names of files or tensors. A split that isn't there is
/// empty. Throws a Failure if a split has only one of the two, or several candidates for one.
DataFiles pairByNames(const std::set<std::string>& names, const std::string& root);

} // namespace paceline
