terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  region                  = "us-west-1"
  skip_metadata_api_check = true
}

provider "aws" {
  alias                   = "hub"
  profile                 = "hub"
  region                  = "us-west-1"
  skip_metadata_api_check = true
}
