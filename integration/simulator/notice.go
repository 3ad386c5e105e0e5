package simulator

// sayOnce gives the user a message, unless one on the same topic has been given.
func (e *Evaluator) sayOnce(topic, message string) {
	e.saying.Lock()
	defer e.saying.Unlock()
	if e.config.Notify == nil || e.said[topic] {
		return
	}
	e.said[topic] = true
	e.config.Notify(message)
}

// hasSaid reports whether a message on a topic would go unheard, so that none need be prepared.
func (e *Evaluator) hasSaid(topic string) bool {
	e.saying.Lock()
	defer e.saying.Unlock()
	return e.config.Notify == nil || e.said[topic]
}
