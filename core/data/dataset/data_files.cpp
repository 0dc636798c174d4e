#include "core/data/dataset/data_files.h"

#include "core/base/message.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace paceline {
namespace {

using NameSet = std::set<std::string>;
using WordList = std::vector<std::string_view>;

const WordList trainingWords = {"train", "training"};
/// In order of preference.
const WordList validationWords = {"validation", "valid", "val", "dev", "t10k", "test"};

/// A word is a run of ASCII letters and digits. Capitals are ignored.
bool nameHasWord(const std::string& name, const WordList& wanted) {
    const std::string lower = lowerCase(name);
    size_t start = 0;
    while (start < lower.size()) {
        const size_t end =
            std::min(lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789", start), lower.size());
        if (std::ranges::count(wanted, lower.substr(start, end - start)) > 0) {
            return true;
        }
        start = end + 1;
    }
    return false;
}

NameSet namesWithWord(NameSet names, const WordList& words) {
    std::erase_if(names, [&](const std::string& name) { return !nameHasWord(name, words); });
    return names;
}

NameSet namesExcept(NameSet names, const NameSet& excluded) {
    std::erase_if(names, [&](const std::string& name) { return excluded.contains(name); });
    return names;
}

struct NamesBySplit {
    NameSet train = {};
    NameSet validation = {};
};

/// If no name says that it is for training, all that aren't for validation are.
NamesBySplit groupBySplit(const NameSet& names) {
    NamesBySplit splits{.train = namesWithWord(names, trainingWords)};
    if (splits.train.empty()) {
        splits.train = namesExcept(names, namesWithWord(names, validationWords));
    }
    const NameSet rest = namesExcept(names, splits.train);
    for (const std::string_view word : validationWords) {
        splits.validation = namesWithWord(rest, {word});
        if (!splits.validation.empty()) {
            break;
        }
    }
    return splits;
}

std::vector<std::string> requireAtMostOne(const NameSet& names, const std::string& root) {
    if (names.size() > 1) {
        throw Failure(message("data_ambiguous", "In %1, both %2 and %3 could be meant. Keep one data set in a folder.")
                          .arg(root)
                          .arg(*names.begin())
                          .arg(*names.rbegin()));
    }
    return {names.begin(), names.end()};
}

/// Returns the name of the inputs and then that of the labels, or nothing if neither is among the `names`.
std::vector<std::string> findInputsAndLabels(const NameSet& names, const std::string& root) {
    const NameSet labels = namesWithWord(names, {"labels", "label", "targets", "target", "y"});
    const NameSet others = namesExcept(names, labels);
    NameSet inputs = namesWithWord(others, {"images", "image", "inputs", "input", "features", "x"});
    if (inputs.empty()) {
        inputs = namesWithWord(others, {"data"});
    }
    std::vector<std::string> pair = requireAtMostOne(inputs, root);
    std::ranges::copy(requireAtMostOne(labels, root), std::back_inserter(pair));
    if (pair.size() == 1) {
        throw Failure(message("data_unpaired", "In %1, %2 has no partner. One name needs the word images, inputs or x, "
                                               "and another labels, targets or y.")
                          .arg(root)
                          .arg(pair.front()));
    }
    return pair;
}

bool hasSeparateLabelFile(DataFormat format) {
    return format == DataFormat::Idx || format == DataFormat::Npy;
}

/// `allNames` has the names of the whole folder.
bool isNameOfFormat(const std::string& name, DataFormat format, const NameSet& allNames) {
    const std::string lower = lowerCase(name);
    if (format == DataFormat::Idx) {
        constexpr std::string_view gzipSuffix = ".gz";
        const bool isAlsoThereUnpacked =
            lower.ends_with(gzipSuffix) && allNames.contains(name.substr(0, name.size() - gzipSuffix.size()));
        return lower.find("idx") != std::string::npos && !isAlsoThereUnpacked;
    }
    static const std::map<DataFormat, WordList> suffixes = {{DataFormat::Csv, {".csv", ".tsv", ".tab"}},
                                                            {DataFormat::Npy, {".npy"}},
                                                            {DataFormat::Safetensors, {".safetensors"}},
                                                            {DataFormat::Text, {".txt"}},
                                                            {DataFormat::Cifar, {".bin"}}};
    const bool hasSuffix =
        std::ranges::any_of(suffixes.at(format), [&](std::string_view suffix) { return lower.ends_with(suffix); });
    return hasSuffix && !nameHasWord(name, {"readme", "license", "licence"});
}

Failure noTrainingFiles(DataFormat format, const std::string& root) {
    const std::map<DataFormat, std::string> examples = {
        {DataFormat::Idx, "train-images-idx3-ubyte, train-labels-idx1-ubyte"},
        {DataFormat::Npy, "train_x.npy, train_y.npy"},
        {DataFormat::Csv, "train.csv"},
        {DataFormat::Safetensors, "train.safetensors"},
        {DataFormat::Text, "train.txt"},
        {DataFormat::Cifar, "data_batch_1.bin"}};
    return Failure(message("data_missing", "%1 has no training files of the format %2, such as %3. Correct the "
                                           "data set's root or format.")
                       .arg(root)
                       .arg(spellingOf(format))
                       .arg(examples.at(format)));
}

} // namespace

std::set<std::string> DataFiles::all() const {
    NameSet names(train.begin(), train.end());
    names.insert(validation.begin(), validation.end());
    return names;
}

DataFiles pairByNames(const std::set<std::string>& names, const std::string& root) {
    const NamesBySplit splits = groupBySplit(names);
    return {.train = findInputsAndLabels(splits.train, root),
            .validation = findInputsAndLabels(splits.validation, root)};
}

DataFiles chooseDataFiles(DataFormat format, const std::set<std::string>& names, const std::string& root) {
    NameSet candidates;
    for (const std::string& name : names) {
        const bool isHiddenOrNested = name.starts_with('.') || name.find('/') != std::string::npos;
        if (!isHiddenOrNested && isNameOfFormat(name, format, names)) {
            candidates.insert(name);
        }
    }
    const NamesBySplit splits = groupBySplit(candidates);
    DataFiles files;
    if (hasSeparateLabelFile(format)) {
        files = pairByNames(candidates, root);
    } else if (format == DataFormat::Csv) {
        files.train = requireAtMostOne(splits.train, root);
        files.validation = requireAtMostOne(splits.validation, root);
    } else {
        files.train.assign(splits.train.begin(), splits.train.end());
        files.validation.assign(splits.validation.begin(), splits.validation.end());
    }
    if (files.train.empty()) {
        throw noTrainingFiles(format, root);
    }
    return files;
}

DataFiles findDataFiles(DataFormat format, const std::filesystem::path& root) {
    std::error_code error;
    if (std::filesystem::is_regular_file(root, error) && !hasSeparateLabelFile(format)) {
        return {.train = {root.string()}, .validation = {}};
    }
    NameSet names;
    for (const auto& entry : std::filesystem::directory_iterator(root, error)) {
        std::error_code ignored;
        if (entry.is_regular_file(ignored)) {
            names.insert(entry.path().filename().string());
        }
    }
    if (error) {
        throw Failure(message("data_missing", "Cannot open the data folder %1: %2. Name the folder with the files.")
                          .arg(root.string())
                          .arg(error.message()));
    }
    DataFiles files = chooseDataFiles(format, names, root.string());
    for (std::vector<std::string>* split : {&files.train, &files.validation}) {
        for (std::string& name : *split) {
            name = (root / name).string();
        }
    }
    return files;
}

} // namespace paceline
