#pragma once

#include "ui/timeline/timeline_view.h"
#include "ui/widgets/picture_export.h"

class QPushButton;

namespace paceline {

/// The timeline under its heading, legend and buttons.
class TimelineCard : public QWidget {
    Q_OBJECT

public:
    explicit TimelineCard(const Theme& theme);

    void display(const RunData* data);
    [[nodiscard]] TimelineView& view() const { return *view_; }

private:
    void showSelection();

    TimelineView* view_;
    QPushButton* select_;
    QPushButton* back_;
    QPushButton* save_;
    Banner* saved_;
    PictureExport pictures_;
    const RunData* data_ = nullptr;
    std::vector<std::array<QWidget*, 2>> legend_; ///< By kind of span.
};

} // namespace paceline
