#pragma once

#include "ui/editor/inputs.h"
#include "ui/editor/run_document.h"
#include "ui/theme/theme.h"

class QLabel;
class QVBoxLayout;

namespace paceline {

/// workload.model.layers: a row for each layer, with the shape that it gives and its count of parameters.
class LayerList : public QWidget {
    Q_OBJECT

public:
    LayerList(RunDocument& document, const Theme& theme);
    void refresh();

private:
    struct Row {
        QWidget* widget;
        ChoiceInput* type;
        TypedInput* options;
        QLabel* shape;
        QLabel* parameters;
        QLabel* problem;
    };

    [[nodiscard]] std::vector<YamlNode> entries() const;
    Row newRow(size_t index);
    void refreshRow(size_t index, const YamlNode& entry);
    void setType(size_t index, const QString& type);
    void setOptions(size_t index, const QString& typed);
    void setEntry(size_t index, const YamlNode& wanted);

    RunDocument& document_;
    const Theme& theme_;
    QVBoxLayout* list_;
    QLabel* total_;
    std::vector<Row> rows_;
};

} // namespace paceline
