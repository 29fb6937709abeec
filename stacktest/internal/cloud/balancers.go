package cloud

import "fmt"

// listenerOnPort answers with no ARN if the port has no listener.
func listenerOnPort(o object) values {
	port := input(o, "port", 0.0)
	for _, listener := range o.find(fields{"loadBalancerArn": o.text("loadBalancerArn")}, "aws:lb/listener:Listener") {
		if fmt.Sprint(listener["port"]) != fmt.Sprint(port) {
			continue
		}
		// The look-up has lists where the resource has single blocks.
		actions, _ := listener["defaultActions"].([]any)
		for _, action := range actions {
			action, _ := action.(map[string]any)
			for _, block := range []string{"fixedResponse", "forward", "redirect"} {
				if action[block] != nil {
					action[block+"s"] = []any{action[block]}
				}
			}
		}
		return listener
	}
	return values{"port": port}
}
