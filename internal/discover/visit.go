package discover

// IsOfVisit reports whether a parameter of this name, in lowercase, is a session id or tracks the visitor, whatever its value.
func IsOfVisit(name string) bool { return sessionNames[name] || trackingNames[name] }

// WithoutPathSession drops the session id that Java or ASP.NET has put in a path.
func WithoutPathSession(path string) string { return withoutPathSession(path) }
