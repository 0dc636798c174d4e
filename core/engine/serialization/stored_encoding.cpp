#include "core/engine/serialization/stored_encoding.h"

#include "core/base/json_text.h"
#include "core/engine/common/python_calls.h"
#include "core/engine/serialization/weights_reader.h"

namespace paceline {
namespace {

/// One entry of `input_columns`. It has either `fill` or `categories`.
struct StoredColumn {
    std::string name = {};
    int64_t index = 0;
    std::optional<double> fill = {};
    std::vector<std::string> categories = {};
    std::map<std::string, std::string> spellings = {};

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("index", self.index);
        field("fill", self.fill, Stored::OmitIfEmpty);
        field("categories", self.categories, Stored::OmitIfEmpty);
        field("spellings", self.spellings, Stored::OmitIfEmpty);
    }
};

std::string joinAsJsonList(const std::vector<std::string>& jsonItems) {
    return "[" + c10::Join(",", jsonItems) + "]";
}

/// The list that the metadata holds as JSON under `key`. It is empty if the key is missing or holds anything else.
template <typename Item>
std::vector<Item> parseMetadataList(const TensorMetadata& metadata, const std::string& key) {
    const auto json = metadata.find(key);
    if (json == metadata.end()) {
        return {};
    }
    const py::gil_scoped_acquire gil;
    try {
        const py::object parsed = py::module_::import("json").attr("loads")(py::bytes(json->second));
        std::vector<Item> items;
        readJson(PythonJsonNode(parsed), items);
        return items;
    } catch (const py::error_already_set&) {
        return {};
    }
}

} // namespace

TensorMetadata encodingMetadata(const TableEncoding& encoding) {
    std::vector<std::string> columns;
    for (const TableColumn& column : encoding.columns) {
        const StoredColumn stored{.name = column.name,
                                  .index = static_cast<int64_t>(column.index),
                                  .fill = column.categories.empty() ? std::optional(column.fill) : std::nullopt,
                                  .categories = column.categories,
                                  .spellings = column.spellings};
        columns.push_back(JsonText::of(stored).str());
    }
    TensorMetadata metadata = {{"input_columns", joinAsJsonList(columns)}, {"label_column", encoding.labelColumn}};
    if (!encoding.classes.empty()) {
        std::vector<std::string> classes(encoding.classes.size());
        std::ranges::transform(encoding.classes, classes.begin(), JsonText::quoted);
        metadata.emplace("classes", joinAsJsonList(classes));
    }
    return metadata;
}

TableEncoding readStoredEncoding(const std::filesystem::path& weights) {
    const TensorMetadata metadata = readWeightsMetadata(weights);
    TableEncoding encoding;
    for (StoredColumn& column : parseMetadataList<StoredColumn>(metadata, "input_columns")) {
        std::ranges::sort(column.categories);
        encoding.columns.push_back({.name = column.name,
                                    .categories = column.categories,
                                    .fill = column.fill.value_or(0),
                                    .spellings = column.spellings});
    }
    encoding.classes = parseMetadataList<std::string>(metadata, "classes");
    return encoding;
}

} // namespace paceline
