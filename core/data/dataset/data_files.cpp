#include "core/data/dataset/data_files.h"

#include "core/base/message.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace paceline {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;
using Words = std::vector<std::string_view>;

const Words trainingWords = {"train", "training"};
const Words validationWords = {"validation", "valid", "val", "dev", "t10k", "test"};

bool hasWord(const std::string& name, const Words& wanted) {
    const std::string lower = lowerCase(name);
    for (size_t start = 0; start < lower.size();) {
        const size_t end =
            std::min(lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789", start), lower.size());
        if (std::ranges::count(wanted, lower.substr(start, end - start)) > 0) {
            return true;
        }
        start = end + 1;
    }
    return false;
}

template <typename Test>
Names those(Names names, const Test& test) {
    std::erase_if(names, [&](const std::string& name) { return !test(name); });
    return names;
}

Names withWord(const Names& names, const Words& words) {
    return those(names, [&](const std::string& name) { return hasWord(name, words); });
}

/// Without a name that says so, all that isn't for validation is for training.
std::pair<Names, Names> bySplit(const Names& names) {
    Names train = withWord(names, trainingWords);
    if (train.empty()) {
        train = those(names, [](const std::string& name) { return !hasWord(name, validationWords); });
    }
    const Names rest = those(names, [&](const std::string& name) { return !train.contains(name); });
    for (const std::string_view word : validationWords) {
        if (Names validation = withWord(rest, {word}); !validation.empty()) {
            return {train, validation};
        }
    }
    return {train, {}};
}

std::vector<std::string> atMostOne(const Names& names, const std::string& root) {
    if (names.size() > 1) {
        throw Failure(message("data_ambiguous", "In %1, both %2 and %3 could be meant. Keep one data set in a folder.")
                          .arg(root)
                          .arg(*names.begin())
                          .arg(*names.rbegin()));
    }
    return {names.begin(), names.end()};
}

std::vector<std::string> pairOf(const Names& names, const std::string& root) {
    const Names labels = withWord(names, {"labels", "label", "targets", "target", "y"});
    const Names others = those(names, [&](const std::string& name) { return !labels.contains(name); });
    const Names named = withWord(others, {"images", "image", "inputs", "input", "features", "x"});
    std::vector<std::string> pair = atMostOne(named.empty() ? withWord(others, {"data"}) : named, root);
    std::ranges::copy(atMostOne(labels, root), std::back_inserter(pair));
    if (pair.size() == 1) {
        throw Failure(message("data_unpaired", "In %1, %2 has no partner. One name needs the word images, inputs or x, "
                                               "and another labels, targets or y.")
                          .arg(root)
                          .arg(pair.front()));
    }
    return pair;
}

bool isOfFormat(const std::string& name, const std::string& format, const Names& names) {
    const std::string lower = lowerCase(name);
    if (format == "idx") {
        const bool alsoUnpacked = lower.ends_with(".gz") && names.contains(name.substr(0, name.size() - 3));
        return lower.find("idx") != std::string::npos && !alsoUnpacked;
    }
    const std::map<std::string, Words> endings = {{"csv", {".csv", ".tsv", ".tab"}},
                                                  {"npy", {".npy"}},
                                                  {"safetensors", {".safetensors"}},
                                                  {"text", {".txt"}},
                                                  {"cifar", {".bin"}}};
    return std::ranges::any_of(endings.at(format), [&](std::string_view ending) { return lower.ends_with(ending); }) &&
           !hasWord(name, {"readme", "license", "licence"});
}

} // namespace

std::set<std::string> DataFiles::all() const {
    Names names(train.begin(), train.end());
    names.insert(validation.begin(), validation.end());
    return names;
}

DataFiles pairByNames(const std::set<std::string>& names, const std::string& root) {
    const auto [train, validation] = bySplit(names);
    return {pairOf(train, root), pairOf(validation, root)};
}

DataFiles chooseDataFiles(const std::string& format, const std::set<std::string>& names, const std::string& root) {
    const Names fitting = those(names, [&](const std::string& name) {
        return !name.starts_with('.') && name.find('/') == std::string::npos && isOfFormat(name, format, names);
    });
    const auto [train, validation] = bySplit(fitting);
    DataFiles files{{train.begin(), train.end()}, {validation.begin(), validation.end()}};
    if (format == "idx" || format == "npy") {
        files = pairByNames(fitting, root);
    } else if (format == "csv") {
        files = {atMostOne(train, root), atMostOne(validation, root)};
    }
    if (files.train.empty()) {
        const std::map<std::string, std::string> examples = {
            {"idx", "train-images-idx3-ubyte, train-labels-idx1-ubyte"},
            {"npy", "train_x.npy, train_y.npy"},
            {"csv", "train.csv"},
            {"safetensors", "train.safetensors"},
            {"text", "train.txt"},
            {"cifar", "data_batch_1.bin"}};
        throw Failure(message("data_missing", "%1 has no training files of the format %2, such as %3. Correct the "
                                              "data set's root or format.")
                          .arg(root)
                          .arg(format)
                          .arg(examples.at(format)));
    }
    return files;
}

DataFiles findDataFiles(const std::string& format, const fs::path& root) {
    std::error_code error;
    if (fs::is_regular_file(root, error) && format != "idx" && format != "npy") {
        return {{root.string()}, {}};
    }
    Names names;
    for (const auto& entry : fs::directory_iterator(root, error)) {
        if (std::error_code ignored; entry.is_regular_file(ignored)) {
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
        std::ranges::for_each(*split, [&](std::string& name) { name = (root / name).string(); });
    }
    return files;
}

} // namespace paceline
