"""What is shown, as plain values, and its way to pixels. No Qt from here down."""
