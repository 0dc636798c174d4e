#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

class QPushButton;
class QVBoxLayout;

namespace paceline {

/// Rows that are seldom needed, behind a link. A new problem among them opens it.
class Fold : public QWidget {
    Q_OBJECT

public:
    explicit Fold(const Theme& theme);

    [[nodiscard]] QVBoxLayout* rows() const { return rows_; }
    void setOpen(bool open);
    /// After its rows have been refreshed. The link counts those that aren't at their default.
    void refresh(const QString& title);

private:
    const Theme& theme_;
    QPushButton* link_;
    QWidget* body_;
    QVBoxLayout* rows_;
    bool troubled_ = false;
};

} // namespace paceline
