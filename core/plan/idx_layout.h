#pragma once

#include "core/plan/shape.h"

#include <filesystem>
#include <optional>
#include <string_view>

namespace paceline {

/// The element types of the IDX format, by their code in the header.
enum class IdxType : uint8_t { UInt8 = 0x08, Int8 = 0x09, Int16 = 0x0b, Int32 = 0x0c, Float = 0x0d, Double = 0x0e };

struct IdxHeader {
    IdxType type = IdxType::UInt8;
    int64_t samples = 0;
    Shape sampleShape;
    size_t headerBytes = 0;

    [[nodiscard]] size_t elementBytes() const;
    [[nodiscard]] bool isInteger() const { return type != IdxType::Float && type != IdxType::Double; }
    [[nodiscard]] uint64_t fileBytes() const;
};

constexpr size_t longestIdxHeader = 4 + 4 * 5;

/// Reads the header from a file's first bytes, after decompression; `file` names it in a Failure.
IdxHeader parseIdxHeader(std::string_view bytes, const std::filesystem::path& file);

/// Throws unless there is one label for each sample.
void checkIdxPair(const IdxHeader& inputs, const IdxHeader& labels, const std::filesystem::path& labelFile);

struct IdxPair {
    std::filesystem::path inputs;
    std::filesystem::path labels;
};

struct IdxFiles {
    IdxPair train;
    std::optional<IdxPair> validation;
};

/// Finds the files in `root` by the names that MNIST and its relatives use; throws if there is no training pair.
IdxFiles findIdxFiles(const std::filesystem::path& root);

} // namespace paceline
