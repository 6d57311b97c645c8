package jobs

// StopLossesHeld says that a refresh has found a site broken, and has not applied what it found there. The batch is not paused.
const StopLossesHeld StopReason = "losses_held"

// ReasonHeld marks a job that has found such a loss. Its page stays as it was.
const ReasonHeld Reason = "held"
