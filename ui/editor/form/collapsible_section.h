#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

class QPushButton;
class QVBoxLayout;

namespace paceline {

/// Hides settings that are seldom needed behind a link. It opens by itself when one of them gets an error.
class CollapsibleSection : public QWidget {
    Q_OBJECT

public:
    explicit CollapsibleSection(const Theme& theme);

    /// The layout to which the caller adds the rows.
    [[nodiscard]] QVBoxLayout* rows() const { return rows_; }
    void setOpen(bool open);
    /// Sets the link's text to `title` and the number of settings that differ from their default. Call it after the
    /// rows have been refreshed.
    void refresh(const QString& title);

private:
    const Theme& theme_;
    QPushButton* link_;
    QWidget* body_;
    QVBoxLayout* rows_;
    bool hadError_ = false; ///< Only a new error opens the section, so that the user can close it again.
};

} // namespace paceline
