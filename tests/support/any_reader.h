#pragma once

// One entry point to all readers of data files, for the test that feeds them damaged input, and for a fuzzer.
//
// The readers are Paceline's own, because they must build on a host that has only a compiler. So they have to be
// tested here against damaged files. An input's first byte chooses the reader, and the remaining bytes are the file.

#include "core/data/formats/binary_formats.h"
#include "core/data/table/csv_table.h"

namespace paceline {

/// The meaning of an input's first byte, modulo `fuzzedFormatCount`.
enum class FuzzedFormat : uint8_t { Idx, Npy, Safetensors, Csv, Text, Cifar };
constexpr int fuzzedFormatCount = 6;

/// One small valid input for each reader. A test or a fuzzer mutates these.
inline const std::vector<std::string>& readerSeeds() {
    using namespace std::string_literals;
    static const std::vector<std::string> seeds = [] {
        const auto seed = [](FuzzedFormat format, const std::string& file) { return static_cast<char>(format) + file; };
        const auto lengthByte = [](const std::string& header) { return static_cast<char>(header.size()); };
        const std::string npyHeader = "{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3, 1), }\n";
        const std::string safetensorsHeader =
            R"({"__metadata__":{"a":"\""},"x":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]}})";
        constexpr size_t cifarRecordBytes = 1 + 3 * 32 * 32;
        return std::vector{
            seed(FuzzedFormat::Idx, "\0\0\x0b\x02\0\0\0\x02\0\0\0\x02"s + "abcdefgh"),
            seed(FuzzedFormat::Npy, "\x93NUMPY\1\0"s + lengthByte(npyHeader) + '\0' + npyHeader + "abcdefghijkl"),
            seed(FuzzedFormat::Safetensors,
                 lengthByte(safetensorsHeader) + std::string(7, '\0') + safetensorsHeader + "abcdefgh"),
            seed(FuzzedFormat::Csv, "Title\n\na;\"b\";label\r\n1,5;1.234,5;cat\n2;-3e2;dog\n"),
            seed(FuzzedFormat::Text, "\xff\xfeo\0n\0e\0\r\0\n\0t\0w\0o\0"s),
            seed(FuzzedFormat::Cifar, std::string(cifarRecordBytes, '\5'))};
    }();
    return seeds;
}

/// Returns the file's arrays by name. Throws a Failure if the reader refuses the file.
inline std::map<std::string, Array> readArraysAs(FuzzedFormat format, const Bytes& file) {
    constexpr int64_t sequenceLength = 3;
    const auto arraysOf = [](const Samples& samples) -> std::map<std::string, Array> {
        return {{"inputs", samples.inputs}, {"labels", samples.labels}};
    };
    switch (format) {
    case FuzzedFormat::Idx:
        return {{"only", readIdx(file)}};
    case FuzzedFormat::Npy:
        return {{"only", readNpy(file)}};
    case FuzzedFormat::Safetensors:
        return readSafetensors(file);
    case FuzzedFormat::Csv:
        return arraysOf(readCsv(file).train);
    case FuzzedFormat::Text:
        return arraysOf(readText({file}, sequenceLength));
    case FuzzedFormat::Cifar:
        break;
    }
    return arraysOf(readCifar({file}));
}

/// Parses a non-empty input, and then reads all its samples as training would. Returns the number of values.
inline int64_t readEverySample(std::string_view input) {
    // The file gets a buffer of exactly its size, so that a sanitiser notices any read past its end.
    const std::vector<char> bytes(input.begin() + 1, input.end());
    const Bytes file{"file", {bytes.data(), bytes.size()}};
    const auto format = static_cast<FuzzedFormat>(static_cast<uint8_t>(input.front()) % fuzzedFormatCount);
    int64_t valueCount = 0;
    for (auto& [name, array] : readArraysAs(format, file)) {
        const bool isImage = array.sampleShape().size() == 3;
        if (isImage) {
            array.moveChannelsFirst();
        }
        std::vector<float> values(static_cast<size_t>(array.width()));
        for (int64_t sample = 0; sample < array.samples(); ++sample) {
            array.read(sample, values.data());
            valueCount += array.width();
        }
    }
    return valueCount;
}

} // namespace paceline
