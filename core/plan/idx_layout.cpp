#include "core/plan/idx_layout.h"

#include "core/base/message.h"

#include <cctype>
#include <set>

namespace paceline {
namespace {

namespace fs = std::filesystem;

std::set<std::string> wordsOfName(const fs::path& file) {
    std::set<std::string> words;
    std::string word;
    for (const char letter : file.filename().string() + ".") {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
            word += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        } else {
            words.insert(std::exchange(word, {}));
        }
    }
    return words;
}

std::optional<fs::path> findIdxFile(const std::set<fs::path>& files, const std::vector<std::string>& splits,
                                    const std::vector<std::string>& roles) {
    for (const std::string& split : splits) {
        std::optional<fs::path> found;
        for (const fs::path& file : files) {
            const std::set<std::string> words = wordsOfName(file);
            const bool isIdx = std::ranges::any_of(words, [](const auto& word) { return word.starts_with("idx"); });
            const bool hasRole = std::ranges::any_of(roles, [&](const auto& role) { return words.contains(role); });
            if (!isIdx || !hasRole || !words.contains(split) || (found && file.string() == found->string() + ".gz")) {
                continue;
            }
            if (found) {
                throw Failure(message("idx_ambiguous", "Both %1 and %2 could be meant. Keep one data set in a folder.")
                                  .arg(found->string())
                                  .arg(file.filename().string()));
            }
            found = file;
        }
        if (found) {
            return found;
        }
    }
    return std::nullopt;
}

std::optional<IdxPair> findIdxPair(const std::set<fs::path>& files, const std::vector<std::string>& splits) {
    const auto inputs = findIdxFile(files, splits, {"images", "inputs"});
    const auto labels = findIdxFile(files, splits, {"labels", "targets"});
    if (inputs && labels) {
        return IdxPair{*inputs, *labels};
    }
    if (inputs || labels) {
        throw Failure(message("idx_unpaired", "%1 has no partner. Put both the images and the labels in the folder.")
                          .arg(inputs.value_or(labels.value_or("")).string()));
    }
    return std::nullopt;
}

} // namespace

size_t IdxHeader::elementBytes() const {
    switch (type) {
    case IdxType::UInt8:
    case IdxType::Int8:
        return 1;
    case IdxType::Int16:
        return 2;
    case IdxType::Int32:
    case IdxType::Float:
        return 4;
    case IdxType::Double:
        return 8;
    }
    return 0;
}

uint64_t IdxHeader::fileBytes() const {
    return headerBytes + static_cast<uint64_t>(elementCount({samples, elementCount(sampleShape)})) * elementBytes();
}

IdxHeader parseIdxHeader(std::string_view bytes, const fs::path& file) {
    const auto byte = [&](size_t at) { return at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : uint8_t{0}; };
    IdxHeader header;
    header.type = static_cast<IdxType>(byte(2));
    header.headerBytes = 4 + size_t{4} * byte(3);
    if (byte(0) != 0 || byte(1) != 0 || header.elementBytes() == 0 || byte(3) == 0 ||
        header.headerBytes > std::min(bytes.size(), longestIdxHeader)) {
        throw Failure(message("idx_header", "%1 is not an IDX file of one to five dimensions. Fetch it again.")
                          .arg(file.string()));
    }
    Shape sizes;
    for (size_t at = 4; at < header.headerBytes; at += 4) {
        sizes.push_back(((int64_t{byte(at)} * 256 + byte(at + 1)) * 256 + byte(at + 2)) * 256 + byte(at + 3));
    }
    if (elementCount(sizes) == 0) {
        throw Failure(message("idx_empty", "%1 holds no data. Replace or remove it.").arg(file.string()));
    }
    header.samples = sizes.front();
    header.sampleShape.assign(sizes.begin() + 1, sizes.end());
    return header;
}

void checkIdxPair(const IdxHeader& inputs, const IdxHeader& labels, const fs::path& labelFile) {
    if (inputs.samples != labels.samples) {
        throw Failure(message("idx_count", "%1 has %2 labels for %3 samples. Use files of the same data set.")
                          .arg(labelFile.string())
                          .arg(labels.samples)
                          .arg(inputs.samples));
    }
}

IdxFiles findIdxFiles(const fs::path& root) {
    std::error_code error;
    std::set<fs::path> files;
    for (const auto& entry : fs::directory_iterator(root, error)) {
        std::error_code ignored;
        if (entry.is_regular_file(ignored) && !entry.path().filename().string().starts_with(".")) {
            files.insert(entry.path());
        }
    }
    if (error) {
        throw Failure(message("data_missing", "Cannot open the data folder %1: %2. Name the folder with the IDX files.")
                          .arg(root.string())
                          .arg(error.message()));
    }
    const auto train = findIdxPair(files, {"train"});
    if (!train) {
        throw Failure(message("idx_missing", "%1 has no IDX files. Expected names like train-images-idx3-ubyte and "
                                             "train-labels-idx1-ubyte, gzipped or not.")
                          .arg(root.string()));
    }
    return {*train, findIdxPair(files, {"validation", "valid", "val", "t10k", "test"})};
}

} // namespace paceline
