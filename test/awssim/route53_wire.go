package awssim

import (
	"encoding/xml"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

const (
	codeInvalidBatch = "InvalidChangeBatch"
	codeInvalidInput = "InvalidInput"
)

// route53Quota is the older and lower of the two rates that AWS has published.
var route53Quota = perSecond(5)

var route53Service = &service{
	name: Route53,
	operations: map[string]operation{
		"ListHostedZones":          {run: (*request).listHostedZones, quota: route53Quota},
		"GetHostedZone":            {run: inZone((*request).getHostedZone), quota: route53Quota},
		"GetChange":                {run: (*request).getChange, quota: route53Quota},
		"ListResourceRecordSets":   {run: inZone((*request).listRecordSets), quota: route53Quota},
		"ChangeResourceRecordSets": {run: inZone((*request).changeRecordSets), mutates: true, quota: route53Quota},
	},
	parse: parseRoute53,
	needs: (*request).route53Needs,
	answer: func(w http.ResponseWriter, c *Call, result any) {
		body, _ := result.(object) // No operation here returns anything else.
		writeXML(w, http.StatusOK, c.Operation+"Response", body)
	},
	refuse: func(w http.ResponseWriter, c *Call, err *apiError) {
		if err.list != nil {
			writeXML(w, err.status, err.code, object{"Messages": object{"Message": repeated[string](err.list)}, "RequestId": c.RequestID})
			return
		}
		stsService.refuse(w, c, err)
	},
	throttled:    badRequest("Throttling", "Rate exceeded"),
	denial:       apiError{status: http.StatusForbidden, code: "AccessDenied"},
	internalCode: "InternalFailure",
	authErrors:   stsService.authErrors,
}

// route53Regions holds the one region of each partition that Route 53 is signed for.
var route53Regions = map[string]string{"aws": "us-east-1", "aws-cn": "cn-northwest-1", "aws-us-gov": "us-gov-west-1", "aws-eusc": "eusc-de-east-1"}

func checkRoute53Region(region string) *apiError {
	if region != route53Regions[partition(region)] {
		return denied("SignatureDoesNotMatch", "Credential should be scoped to a valid region.")
	}
	return nil
}

var (
	route53Path   = regexp.MustCompile(`^/2013-04-01/hostedzone(?:/([^/]+)(/rrset)?)?/?$`)
	route53Routes = map[string]string{
		"GET ":          "ListHostedZones",
		"GET ID":        "GetHostedZone",
		"GET ID/rrset":  "ListResourceRecordSets",
		"POST ID/rrset": "ChangeResourceRecordSets",
	}
)

func parseRoute53(r *http.Request, body []byte, c *Call) *apiError {
	c.Operation = r.Method + " " + r.URL.Path
	if m := route53Path.FindStringSubmatch(r.URL.Path); m != nil {
		if name, ok := route53Routes[r.Method+" "+choose(m[1] == "", "", "ID")+m[2]]; ok {
			c.Operation, c.Resource = name, m[1]
		}
	}
	if id, ok := strings.CutPrefix(c.Operation, "GET /2013-04-01/change/"); ok {
		c.Operation, c.Params["Id"] = "GetChange", id
	}
	for name, values := range r.URL.Query() {
		c.Params[name] = values[0]
	}
	if len(body) == 0 {
		return nil
	}
	var root element
	if err := xml.Unmarshal(body, &root); err != nil {
		return badRequest(codeInvalidInput, "Invalid XML ; %v", err)
	}
	c.Params.addElements("", root.Children)
	return nil
}

type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (p Params) addElements(prefix string, elements []element) {
	for i, e := range elements {
		name := e.XMLName.Local
		if name == "Change" || name == "ResourceRecord" {
			name = strconv.Itoa(i + 1)
		}
		if len(e.Children) == 0 {
			p[prefix+name] = e.Text
		}
		p.addElements(prefix+name+".", e.Children)
	}
}

// repeated is an XML list in which each value has the member's own name.
type repeated[T any] []T
