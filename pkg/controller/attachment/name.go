package attachment

import (
	"errors"
	"regexp"
)

var namePattern = regexp.MustCompile(`^tgw-attach-[0-9a-f]{8,17}$`)

func checkName(_ *object, name string) error {
	if !namePattern.MatchString(name) {
		return errors.New("is not an attachment ID such as tgw-attach-0123456789abcdef0")
	}
	return nil
}
