#include "core/runfile/fields/field_table.h"

namespace paceline {

FieldTable::FieldTable() {
    addWorkload();
    addData();
    addTraining();
    addAveraging();
    addModelParallel();
    addDevices();
    addArtifacts();
}

Field& FieldTable::add(const char* key, FieldType type, PatchClass patch, const char* label, const char* help) {
    fields.push_back({key, type, patch, label, help, "", section_});
    fields.back().kinds = kinds_;
    return type == Integer ? fields.back().to(std::numeric_limits<int32_t>::max()) : fields.back();
}

const std::vector<Field>& fieldTable() {
    static const std::vector<Field> fields = FieldTable().fields;
    return fields;
}

QString fieldText(const char* text) {
    return FieldTable::tr(text);
}

} // namespace paceline
