#pragma once

// Reads the first few samples of a built-in model's data, for the preview on the Configure page.

#include "core/base/message.h"
#include "core/contract/settings.h"

namespace paceline {

/// The data that a DataSample is read from. While two sources are equal, there is no need to read the files again.
struct DataSource {
    /// `root` is the folder on this machine. Settings that don't affect the samples have their initial values.
    DatasetSettings dataset = {};

    /// True if there is no data on this machine to look at.
    [[nodiscard]] bool isEmpty() const { return dataset.root.isEmpty(); }
    bool operator==(const DataSource& other) const;
};

/// The first training samples of a built-in model's data, as the files hold them.
struct DataSample {
    static constexpr int64_t maxSamples = 48;
    /// If a sample has more values than this, only its shape is kept.
    static constexpr int64_t maxValuesPerSample = 1 << 20;
    /// If a table is larger than this, only its start is read, so its samples aren't counted.
    static constexpr size_t maxCountedTableBytes = 32 << 20;

    static DataSource sourceOf(const Settings& settings);
    /// Reads files, so don't call it on the GUI thread. Throws a Failure.
    static DataSample read(const DataSource& source);

    /// The numbers of training and validation samples. `fraction` is held out if there are no validation files.
    [[nodiscard]] std::pair<int64_t, int64_t> split(std::optional<double> fraction) const;

    std::optional<DataFormat> format; ///< It is empty if nothing has been read.
    int64_t trainSamples = 0;         ///< 0 if they weren't counted.
    int64_t validationSamples = 0;
    Shape shape;
    bool holdsBytes = false;    ///< The values are from 0 to 255.
    QStringList columns;        ///< The names of a table's input columns.
    std::vector<Message> notes; ///< What was dropped, encoded or filled in a table.
    std::vector<std::vector<float>> inputs;
    QStringList labels;
};

} // namespace paceline
