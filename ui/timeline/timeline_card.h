#pragma once

#include "ui/timeline/timeline_view.h"

class QPushButton;

namespace paceline {

/// The timeline under its heading, legend and way back to the newest steps.
class TimelineCard : public QWidget {
    Q_OBJECT

public:
    explicit TimelineCard(const Theme& theme);

    void display(const RunData* data);
    /// Shows the newest steps, and takes the focus.
    void showNewest();

private:
    TimelineView* view_;
    QPushButton* back_;
    std::vector<std::array<QWidget*, 2>> legend_; ///< By kind of span.
};

} // namespace paceline
