#pragma once

// The data readers behind one entry, for the seeded test and for a fuzzer. The first byte chooses the reader.

#include "core/data/formats/binary_formats.h"
#include "core/data/table/csv_table.h"

namespace paceline {

inline const std::vector<std::string>& readerSeeds() {
    using namespace std::string_literals;
    const std::string npy = "{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3, 1), }\n";
    const std::string tensors = R"({"__metadata__":{"a":"\""},"x":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]}})";
    static const std::vector<std::string> seeds = {
        "\0\0\0\x0b\x02\0\0\0\x02\0\0\0\x02"s.append("abcdefgh"),
        "\1\x93NUMPY\1\0"s.append(1, static_cast<char>(npy.size())).append(1, '\0').append(npy).append("abcdefghijkl"),
        "\2"s.append(1, static_cast<char>(tensors.size())).append(7, '\0').append(tensors).append("abcdefgh"),
        "\3Title\n\na;\"b\";label\r\n1,5;1.234,5;cat\n2;-3e2;dog\n"s,
        "\4\xff\xfeo\0n\0e\0\r\0\n\0t\0w\0o\0"s,
        std::string(3074, '\5')};
    return seeds;
}

/// Returns the number of values.
inline int64_t readEverySample(std::string_view input) {
    // In memory of exactly its size, so that a sanitiser sees a read past its end.
    const std::vector<char> bytes(input.begin() + 1, input.end());
    const Bytes file{"file", {bytes.data(), bytes.size()}};
    std::map<std::string, Array> arrays;
    const int reader = static_cast<uint8_t>(input.front()) % 6;
    if (reader < 2) {
        arrays["only"] = reader == 0 ? readIdx(file) : readNpy(file);
    } else if (reader == 2) {
        arrays = readSafetensors(file);
    } else {
        const Samples samples = reader == 3   ? readCsv(file).train
                                : reader == 4 ? readText({file}, 3)
                                              : readCifar({file});
        arrays = {{"inputs", samples.inputs}, {"labels", samples.labels}};
    }
    int64_t count = 0;
    for (auto& [name, array] : arrays) {
        if (array.sampleShape().size() == 3) {
            array.moveChannelsFirst();
        }
        std::vector<float> values(static_cast<size_t>(array.width()));
        for (int64_t sample = 0; sample < array.samples(); ++sample, count += array.width()) {
            array.read(sample, values.data());
        }
    }
    return count;
}

} // namespace paceline
